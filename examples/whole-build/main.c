#include <stdio.h>
#include <stdlib.h>

#include "shapes.h"

/* These are kept out of line so that there is something to order. */
__attribute__((noinline)) static long parse_length(const char *text)
{
	return labs(strtol(text, NULL, 10));
}

__attribute__((noinline)) static void print_usage(const char *program)
{
	fprintf(stderr, "usage: %s WIDTH [HEIGHT]\n", program);
}

int main(int argc, char **argv)
{
	if (argc == 2) {
		print_square(parse_length(argv[1]));
	} else if (argc == 3) {
		print_rectangle(parse_length(argv[1]), parse_length(argv[2]));
	} else {
		print_usage(argv[0]);
		return 2;
	}
	return 0;
}
