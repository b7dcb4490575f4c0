#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *memory_zeroed(size_t count, size_t size)
{
	void *memory = calloc(count ? count : 1, size);
	if (memory)
		memory_expect_use(memory, count * size);
	return memory;
}

void memory_expect_use(void *memory, size_t size)
{
	const size_t huge_page = 2 << 20;
	size_t skipped = -(uintptr_t)memory % huge_page;
	if (size >= skipped + huge_page)
		madvise((char *)memory + skipped, (size - skipped) / huge_page * huge_page,
			MADV_HUGEPAGE);
}

void memory_free_at(void *variable)
{
	void *pointer;
	memcpy(&pointer, variable, sizeof pointer);
	free(pointer);
}
