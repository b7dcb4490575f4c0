/* Ordinary C, with what an optimiser makes of it: clones, tail calls, cold parts, callbacks. */
#include <ctype.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

static jmp_buf recovery;
static const char *cursor;

APART __attribute__((cold)) static void complain(const char *problem)
{
	printf("%s at '%s'\n", problem, cursor);
	longjmp(recovery, 1);
}

APART static long parse_number(int base)
{
	if (!isdigit(*cursor))
		complain("no number");
	return strtol(cursor, (char **)&cursor, base);
}

APART static long power(long base, long exponent)
{
	return exponent ? base * power(base, exponent - 1) : 1;
}

APART static long divide(long a, long b)
{
	if (b == 0)
		abort();
	return a / b;
}

APART static long parse_rest(long left)
{
	switch (*cursor++) {
	case '+':
		return parse_rest(left + parse_number(10));
	case '^':
		return parse_rest(power(left, parse_number(10)));
	case '/':
		return parse_rest(divide(left, parse_number(10)));
	default:
		return left;
	}
}

APART static long evaluate(const char *text)
{
	cursor = text;
	return parse_rest(parse_number(10));
}

static int by_first_letter(const void *a, const void *b)
{
	return **(char *const *)a - **(char *const *)b;
}

static void say_goodbye(void)
{
	puts("goodbye");
}

__attribute__((constructor)) static void say_hello(void)
{
	atexit(say_goodbye);
}

int main(int count, char **arguments)
{
	qsort(arguments + 1, count - 1, sizeof *arguments, by_first_letter);
	for (volatile int i = 1; i < count; i++)
		if (!setjmp(recovery))
			printf("%ld\n", evaluate(arguments[i]));
	return 0;
}
