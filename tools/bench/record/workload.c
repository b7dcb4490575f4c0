/* workload compute|copy ROUNDS: work whose speed the recorder should not change. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static unsigned numbers[4096];

static int by_value(const void *a, const void *b)
{
	unsigned left = *(const unsigned *)a, right = *(const unsigned *)b;
	return (left > right) - (left < right);
}

__attribute__((noinline)) static unsigned scramble(unsigned number)
{
	return number * 1664525u + 1013904223u;
}

static void compute(long rounds)
{
	const size_t count = sizeof numbers / sizeof *numbers;
	for (unsigned number = 1; rounds-- > 0;) {
		for (size_t i = 0; i < count; i++)
			numbers[i] = number = scramble(number);
		qsort(numbers, count, sizeof *numbers, by_value);
	}
}

/* A byte at a time between devices that do nothing: all the time goes into system calls. */
static int copy(long rounds)
{
	int from = open("/dev/zero", O_RDONLY), to = open("/dev/null", O_WRONLY);
	for (char byte; rounds-- > 0;)
		if (read(from, &byte, 1) != 1 || write(to, &byte, 1) != 1)
			return EXIT_FAILURE;
	return EXIT_SUCCESS;
}

int main(int count, char **arguments)
{
	if (count != 3)
		return EXIT_FAILURE;
	long rounds = strtol(arguments[2], NULL, 10);
	if (strcmp(arguments[1], "copy") == 0)
		return copy(rounds);
	compute(rounds);
	return EXIT_SUCCESS;
}
