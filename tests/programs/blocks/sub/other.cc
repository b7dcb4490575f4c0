extern "C" int printf(const char *, ...);

static __attribute__((noinline)) int helper(int n)
{
	if (n == 'f')
		printf("f\n");
	if (n > 'b')
		return printf("high %d %d\n", n, n);
	printf("low\n");
	return n + 1;
}

int in_other_file(int n)
{
	return 2 * helper(n);
}
