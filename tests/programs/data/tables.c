/*
 * Reads four of its tables, a jump table and a string. Each lies between tables of 128 KiB that it
 * reads only with an argument. -DNEXT gives a later version, in which the compiler's numbers shift.
 */
#include <stdio.h>

/* On pages of their own, since all that is on a touched page gets listed. */
#define COLD(name) _Alignas(4096) const char(name)[128 << 10] = {1, 0, 2}
#define READ(table) (((const volatile char *)(table))[1])

COLD(cold_a);
const char hot_large[20000] = {1, 0, 2};
COLD(cold_b);
#ifndef NEXT
const char hot_gone[300] = {1, 0, 2};
#else
#define hot_gone hot_large
#endif
COLD(cold_c);
static const char hot_static[200] = {1, 0, 2};
COLD(cold_d);

#ifdef NEXT
__attribute__((noinline)) int later(int index)
{
	static const char first[100] = {1, 0, 2}, second[100] = {1, 0, 3};
	return first[index] + second[index];
}
#endif

__attribute__((noinline)) int with_local(void)
{
	static const char hot_local[100] = {1, 0, 2};
	return READ(hot_local);
}

#define CASE(number)                                                                               \
	case number:                                                                               \
		return printf("case %d of %d\n", (number) * (number), choice + (number)) /         \
		       ((number) + 1)

__attribute__((noinline)) int with_switch(int choice)
{
	switch (choice) {
		CASE(0);
		CASE(1);
		CASE(2);
		CASE(3);
		CASE(4);
		CASE(5);
		CASE(6);
	}
	return 0;
}

COLD(cold_e);

int main(int count, char **words)
{
	(void)words;
	int sum = READ(hot_large) + READ(hot_gone) + READ(hot_static) + with_local() +
		  with_switch(count);
	if (count > 1)
		sum += READ(cold_a + 70000) + READ(cold_b) + READ(cold_c) + READ(cold_d) +
		       READ(cold_e);
	printf("sum %d\n", sum);
	return 0;
}
