#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	FIRST_BLOCK_SIZE = 4096,
	LARGEST_DOUBLED_SIZE = 1 << 20,
	ALIGNMENT = 8
};

struct arena_block {
	struct arena_block *older;
	_Alignas(ALIGNMENT) char bytes[];
};

void *arena_zeroed(struct arena *arena, size_t count, size_t size)
{
	size_t bytes;
	if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
		return NULL;
	bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	if (!arena->newest || bytes > arena->size - arena->used) {
		size_t block_size = arena->newest ? arena->size * 2 : FIRST_BLOCK_SIZE;
		if (block_size > LARGEST_DOUBLED_SIZE)
			block_size = LARGEST_DOUBLED_SIZE;
		if (block_size < bytes)
			block_size = bytes;
		struct arena_block *block = memory_zeroed(1, sizeof *block + block_size);
		if (!block)
			return NULL;
		block->older = arena->newest;
		*arena = (struct arena){.newest = block, .size = block_size};
	}
	void *memory = arena->newest->bytes + arena->used;
	arena->used += bytes;
	return memory;
}

enum of_status arena_copy(struct arena *arena, const char *text, size_t length, const char **out,
			  struct of_error *err)
{
	char *copy;
	TRY(ARENA_ALLOCATE(arena, copy, length + 1, err));
	if (length)
		memcpy(copy, text, length);
	*out = copy;
	return OF_OK;
}

enum of_status arena_string(struct arena *arena, const char *text, const char **out,
			    struct of_error *err)
{
	if (text)
		return arena_copy(arena, text, strlen(text), out, err);
	*out = NULL;
	return OF_OK;
}

enum of_status arena_format(struct arena *arena, const char **out, struct of_error *err,
			    const char *format, ...)
{
	AUTO_FREE char *text = NULL;
	va_list arguments;
	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (length < 0) {
		text = NULL;
		return FAIL_NO_MEMORY(err);
	}
	return arena_copy(arena, text, length, out, err);
}

void arena_deinit(struct arena *arena)
{
	while (arena->newest) {
		struct arena_block *block = arena->newest;
		arena->newest = block->older;
		free(block);
	}
	*arena = (struct arena){0};
}
