#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *memory_zeroed(size_t count, size_t size)
{
	return calloc(count ? count : 1, size);
}

void memory_free_at(void *variable)
{
	void *pointer;
	memcpy(&pointer, variable, sizeof pointer);
	free(pointer);
}
