/* Succeeds if the markers hold run() and leave out spare_three(). */
#include <stdint.h>

#include "parts.h"

extern const char __ordered_text_start[], __ordered_text_end[];

static int is_ordered(int (*function)(int))
{
	return (uintptr_t)function >= (uintptr_t)__ordered_text_start &&
	       (uintptr_t)function < (uintptr_t)__ordered_text_end;
}

int main(int argc, char **argv)
{
	(void)argv;
	return run(argc) || !is_ordered(run) || !is_ordered(rare) || is_ordered(spare_three);
}
