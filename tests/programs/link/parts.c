#include "parts.h"

#include <stdlib.h>

/* A cold function: `.text.unlikely.rare`. */
APART __attribute__((cold)) int rare(int n)
{
	return total += n * 23;
}

/* gcc splits off `fourth.cold`, into `.text.unlikely.fourth`. */
APART int fourth(int n)
{
	if (n > 1000)
		abort();
	return total += n * 29;
}

APART int spare_three(int n)
{
	return total -= n * 31;
}

static APART int helper(int n)
{
	return total += n * 37;
}

APART __attribute__((hot)) int second(int n)
{
	return total += helper(n) * 2;
}

int second_alias(int n) __attribute__((alias("second")));
