#include "tally.h"

#include <stdio.h>
#include <stdlib.h>

void print_summary(const long *sorted, size_t count)
{
	printf("least %ld, median %ld, most %ld\n", sorted[0], sorted[count / 2],
	       sorted[count - 1]);
}

void print_usage(const char *program)
{
	fprintf(stderr, "usage: %s NUMBER...\n", program);
}

static int compare_numbers(const void *left, const void *right)
{
	long a = *(const long *)left, b = *(const long *)right;
	return (a > b) - (a < b);
}

void sort_numbers(long *numbers, size_t count)
{
	qsort(numbers, count, sizeof *numbers, compare_numbers);
}

long parse_number(const char *text)
{
	return strtol(text, NULL, 0);
}
