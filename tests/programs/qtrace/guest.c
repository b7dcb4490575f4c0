/* An ARM program without a C library, in which the number of calls of each function is known. */
#define FUNCTION __attribute__((noinline, used))

static volatile int sink;

FUNCTION static int fibonacci(int n)
{
	int result = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
	sink = result;
	return result;
}

static int is_odd(int n);

FUNCTION static int is_even(int n)
{
	return n == 0 ? 1 : is_odd(n - 1);
}

FUNCTION static int is_odd(int n)
{
	return n == 0 ? 0 : is_even(n - 1);
}

/* Optimised, its loop starts at its first instruction. */
FUNCTION static void count_down(volatile int *counter)
{
	while (--*counter > 0)
		continue;
}

FUNCTION static void callback(void)
{
	sink = 1;
}

FUNCTION static void apply(void (*volatile function)(void), int times)
{
	for (int i = 0; i < times; i++)
		function();
	sink = 2;
}

void _start(void);

void _start(void)
{
	sink = 10;
	fibonacci(sink);
	sink = 9;
	sink = is_even(sink);
	sink = 20;
	count_down(&sink);
	sink = 6;
	apply(callback, sink);
	__asm__ volatile("movs r0, #0\n movs r7, #1\n svc #0");
}
