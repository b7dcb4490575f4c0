/* A second file, in another directory, with a static that has a namesake in app.c. */
#include "../shapes.h"

/* nm gives these the class of weak functions. */
__attribute__((weak)) __thread int weak_thread_data = 1;
__attribute__((weak)) __thread long more_thread_data[4];

KEEP static int step(int n)
{
	return sink -= n * n + 13;
}

KEEP int parse(int n)
{
	return header_used(n + weak_thread_data) + 1;
}

KEEP int parse_backwards(int n)
{
	return step(n) + header_unused(n + 1);
}
