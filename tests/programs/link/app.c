/* Calls its functions in another order than it defines them, with unused ones between. */
#include "parts.h"

#include <stdio.h>

volatile int total;

APART int fifth(int n)
{
	return total += n * 5;
}

APART int spare_one(int n)
{
	return total -= n * 11;
}

static APART int helper(int n)
{
	return total += n * 13;
}

APART int third(int n)
{
	return total += helper(n) * 3;
}

APART int spare_two(int n)
{
	return total -= n * 17;
}

APART int first(int n)
{
	return total += n + 19;
}

APART int run(int n)
{
	first(n);
	second(n);
	third(n);
	fourth(n);
	fifth(n);
	rare(n);
	if (n > 100)
		return spare_one(n) + spare_two(n) + spare_three(n);
	return printf("%d\n", total) < 0;
}
