/* Allocation that reports failure, and release at the end of a scope. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* Stands for "none" wherever an index is expected. */
#define NO_INDEX UINT32_MAX

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* Points @pointer at @count zeroed items, to be released with free(). A count of 0 is fine. */
#define ALLOCATE(pointer, count, err)                                                              \
	(((pointer) = memory_zeroed(count, sizeof *(pointer))) ? OF_OK : FAIL_NO_MEMORY(err))

void *memory_zeroed(size_t count, size_t size);
/* Asks for huge pages for a large block: page faults are a quarter of opening a large binary. */
void memory_expect_use(void *memory, size_t size);

/*
 * Variables that are released when their scope ends:
 *   AUTO(binary) struct binary *binary = NULL;     binary_free(), given DEFINE_AUTO(binary)
 *   SCOPED(arena) struct arena arena = {0};        arena_deinit()
 *   AUTO_FREE char *text = NULL;                   free()
 * TAKE() hands a pointer on and leaves NULL behind.
 */
#define AUTO(type) __attribute__((cleanup(type##_free_at)))
#define SCOPED(type) __attribute__((cleanup(type##_deinit)))
#define AUTO_FREE __attribute__((cleanup(memory_free_at)))

#define DEFINE_AUTO(type)                                                                          \
	static inline void type##_free_at(struct type **variable)                                  \
	{                                                                                          \
		type##_free(*variable);                                                            \
	}

#define TAKE(variable)                                                                             \
	({                                                                                         \
		__auto_type taken_ = (variable);                                                   \
		(variable) = NULL;                                                                 \
		taken_;                                                                            \
	})

/* Frees the pointer that is stored at @variable. */
void memory_free_at(void *variable);

#endif
