#include <stdlib.h>

#include "tally.h"

int main(int argc, char **argv)
{
	if (argc < 2) {
		print_usage(argv[0]);
		return 2;
	}
	size_t count = argc - 1;
	long *numbers = calloc(count, sizeof *numbers);
	if (!numbers)
		return 1;
	for (size_t i = 0; i < count; i++)
		numbers[i] = parse_number(argv[i + 1]);
	sort_numbers(numbers, count);
	print_summary(numbers, count);
	free(numbers);
	return 0;
}
