/* With no argument it runs some of its functions, and with one it runs `with_argument` too. */
#include <stdio.h>
#include <stdlib.h>

#include "shapes.h"

volatile int sink;

KEEP static int step(int n)
{
	return sink += n;
}

KEEP int setup(int n)
{
	return sink ^= n + 7;
}

int setup_alias(int n) __attribute__((alias("setup")));

KEEP __attribute__((weak)) int weak_hook(int n)
{
	return sink |= n << 2;
}

KEEP __attribute__((cold)) void complain(int n)
{
	fprintf(stderr, "bad number %d\n", n);
}

KEEP int with_cold_part(int n)
{
	if (n > 1000) {
		complain(n);
		complain(n + sink);
		exit(n);
	}
	return sink += 2;
}

KEEP int with_argument(int n)
{
	return sink *= n + 11;
}

KEEP int never_called(int n)
{
	return header_unused(n) + parse_backwards(n);
}

int main(int argc, char **argv)
{
	(void)argv;
	setup_alias(argc);
	step(argc);
	weak_hook(argc);
	with_cold_part(argc);
	header_used(argc);
	parse(argc);
	if (argc > 1)
		with_argument(argc);
	return 0;
}
