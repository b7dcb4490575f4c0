/* A program with its own instrumented allocator, and its own versions of what a runtime might call.
 */
#include <stddef.h>

int puts(const char *text);
void _exit(int status);

static _Alignas(16) char heap[1 << 20];
static size_t used;

void *malloc(size_t size)
{
	void *block = heap + used;
	used += (size + 15) & -16;
	return block;
}

void *calloc(size_t count, size_t size)
{
	return malloc(count * size);
}

void free(void *block)
{
	(void)block;
}

#define FORBIDDEN(name)                                                                            \
	void forbidden_##name(void) __asm__(#name);                                                \
	void forbidden_##name(void)                                                                \
	{                                                                                          \
		_exit(9);                                                                          \
	}

FORBIDDEN(open)
FORBIDDEN(read)
FORBIDDEN(write)
FORBIDDEN(mmap)
FORBIDDEN(memcpy)
FORBIDDEN(memset)
FORBIDDEN(strlen)
FORBIDDEN(getenv)
FORBIDDEN(syscall)
FORBIDDEN(clock_gettime)

int main(void)
{
	return puts("stdio allocates its buffer") < 0;
}
