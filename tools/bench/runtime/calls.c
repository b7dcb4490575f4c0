/* A merge sort made of small functions, so that nearly all of its time goes to calls and hooks. */
#include <stdio.h>
#include <stdlib.h>

#define COUNT 1024
#define FUNCTION __attribute__((noinline))

static unsigned numbers[COUNT], spare[COUNT], state = 1;

FUNCTION static unsigned next_number(void)
{
	return state = state * 1664525 + 1013904223;
}

FUNCTION static int is_less(unsigned a, unsigned b)
{
	return a < b;
}

FUNCTION static void merge(int start, int middle, int end)
{
	for (int to = start, left = start, right = middle; to < end; to++) {
		int takes_right =
			left == middle || (right < end && is_less(numbers[right], numbers[left]));
		spare[to] = numbers[takes_right ? right++ : left++];
	}
	for (int i = start; i < end; i++)
		numbers[i] = spare[i];
}

FUNCTION static void sort(int start, int end)
{
	if (end - start < 2)
		return;
	int middle = (start + end) / 2;
	sort(start, middle);
	sort(middle, end);
	merge(start, middle, end);
}

/* The argument is the number of rounds. Each makes about 13,000 calls. */
int main(int count, char **arguments)
{
	for (int round = count > 1 ? atoi(arguments[1]) : 1; round > 0; round--) {
		for (int i = 0; i < COUNT; i++)
			numbers[i] = next_number();
		sort(0, COUNT);
	}
	return printf("%u\n", numbers[0]) < 0;
}
