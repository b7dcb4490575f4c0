/*
 * What the instructions of a basic block say, for x86-64 and AArch64. Moving a block changes the
 * jumps at its end, and linking changes addresses. The rest is its body, which stays as it is.
 */
#ifndef ORDER_BLOCKS_CODE_H
#define ORDER_BLOCKS_CODE_H

#include "binary/block_map.h"

#define MOST_BLOCK_JUMPS 3

struct block_jump {
	uint64_t target;
	uint8_t size;
	bool is_conditional;
};

struct block_code {
	bool has_body;
	uint64_t digest;			   /* of the body */
	struct block_jump jumps[MOST_BLOCK_JUMPS]; /* the direct ones that it ends with */
	unsigned jump_count;
};

struct block_code block_code_read(const struct block_map *map, const struct basic_block *block);

/*
 * A digest of the ids and the bodies of a function's blocks, which is the same however they are
 * laid out. Block lists store it, so it must never change.
 */
uint64_t block_code_shape(const struct block_map *map, uint32_t function);

/*
 * Whether the compiler of @function would write correct unwind tables for its cold part. For
 * AArch64, clang 19 describes that part as if it had no stack frame, and an exception never
 * returns.
 */
bool block_code_can_split(const struct block_map *map, uint32_t function);

#endif
