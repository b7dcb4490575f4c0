/* Many small allocations that never move and are released together. A zeroed arena is empty. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/memory.h"

struct arena {
	struct arena_block *newest;
	size_t used, size;
};

/* As ALLOCATE(), in @arena. */
#define ARENA_ALLOCATE(arena, pointer, count, err)                                                 \
	(((pointer) = arena_zeroed(arena, count, sizeof *(pointer))) ? OF_OK : FAIL_NO_MEMORY(err))

void *arena_zeroed(struct arena *arena, size_t count, size_t size);
/* Copies @length bytes and adds a NUL. */
enum of_status arena_copy(struct arena *arena, const char *text, size_t length, const char **out,
			  struct of_error *err);
/* Copies a string. NULL stays NULL. */
enum of_status arena_string(struct arena *arena, const char *text, const char **out,
			    struct of_error *err);
enum of_status arena_format(struct arena *arena, const char **out, struct of_error *err,
			    const char *format, ...) PRINTF_LIKE(4);
void arena_deinit(struct arena *arena);

#endif
