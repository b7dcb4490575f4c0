#include <stdio.h>

int __real_run(int n);

int __wrap_run(int n)
{
	puts("wrapped");
	return __real_run(n);
}
