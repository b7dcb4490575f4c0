/* A linked file no longer says what its input sections were. This infers them. */
#ifndef ORDER_BLOCKS_H
#define ORDER_BLOCKS_H

#include "binary/binary.h"

/* The size that the model gives a function: a typical one, if traces gave only its name. */
static inline uint32_t layout_size(const struct function *function)
{
	const uint32_t typical = 256;
	return !function->size		     ? typical
	       : function->size < UINT32_MAX ? function->size
					     : UINT32_MAX;
}

/* A run of functions that the linker can only move as a whole: an input section. */
struct block {
	uint32_t first, count; /* functions */
	uint64_t size;
	uint32_t lead; /* bytes before it that no symbol and no alignment account for */
	uint16_t alignment;
	bool is_fixed; /* no order file moves it */
};

/* What a prediction needs to know of a binary. Make it once to try many orders. */
struct blocks {
	const struct binary *binary;
	ARRAY(struct block) list; /* by rising address */
	uint32_t *block_of;	  /* by function */
	uint32_t *namesake;	  /* by function: the first of those that share a name with it */
	uint32_t *next_namesake;  /* by function: the next of them, or NO_INDEX */
};

/* A guess, for want of a link map: labels come from assembly, and stubs from the linker. */
static inline bool function_has_own_section(const struct function *function)
{
	return function->kind != CODE_LABEL && function->kind != CODE_STUB;
}

/* What is known of the link beyond the binary itself. NULL means nothing. */
struct link_facts {
	/* By function: equal for those of one input section. NULL, or NO_INDEX, if not known. */
	const uint32_t *input_sections;
	/* By function: whether an order file can move it. NULL if not known. */
	const bool *movable;
};

enum of_status blocks_init(struct blocks *blocks, const struct binary *binary,
			   const struct link_facts *facts, struct of_error *err);
void blocks_deinit(struct blocks *blocks);

static inline uint64_t align_up(uint64_t address, uint64_t alignment)
{
	return (address + alignment - 1) & -alignment;
}

#endif
