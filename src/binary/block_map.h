/*
 * clang's table of basic blocks, the section of type SHT_LLVM_BB_ADDR_MAP. A block is a stretch of
 * code that is entered only at its start. Its id is the compiler's own, and stays the same wherever
 * the compiler is told to put the block.
 *
 * Traps are set by this table, so a function's entry counts only if it starts and ends where the
 * symbols say. That rules out a table that is damaged, or older than the code.
 */
#ifndef BINARY_BLOCK_MAP_H
#define BINARY_BLOCK_MAP_H

#include "binary/binary.h"

/* As the table has them. */
enum block_flag {
	BLOCK_IS_LANDING_PAD = 1 << 2,
	BLOCK_CAN_FALL_THROUGH = 1 << 3,
	BLOCK_JUMPS_INDIRECTLY = 1 << 4,
};

struct basic_block {
	uint64_t address;
	uint32_t size; /* may be 0 */
	uint32_t id;
	uint32_t part; /* the binary's function or fragment that it is in */
	uint8_t flags;
};

struct block_map {
	const struct binary *binary;
	ARRAY(struct basic_block) blocks;
	/* By function: its blocks, if it has any. Those of one part are adjacent, and by address.
	 */
	struct index_span *spans;
	uint8_t *versions; /* by function: that of its entry, which tells the compiler's age */
	size_t functions;  /* that have blocks */
	size_t mismatches; /* functions whose entry does not fit their symbols */
};

/* Fills in a zeroed @map. It is no failure if the binary has none. */
enum of_status block_map_read(struct block_map *map, const struct binary *binary,
			      struct of_error *err);
void block_map_deinit(struct block_map *map);

/* Without reading it. */
bool block_map_exists(const struct binary *binary);

/* Fails, saying how to get one, if the map is empty. */
enum of_status block_map_require(const struct block_map *map, struct of_error *err);

/* Declares @block, a pointer to each block of @function in turn. */
/* NOLINTBEGIN(bugprone-macro-parentheses): declared names take no parentheses */
#define EACH_BLOCK(block, map, function)                                                           \
	for (const struct basic_block *block = block_map_first(map, function);                     \
	     block && block < block_map_first(map, function) + (map)->spans[function].count;       \
	     block++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* NULL if @function has no blocks. */
static inline const struct basic_block *block_map_first(const struct block_map *map,
							uint32_t function)
{
	return map->spans[function].count ? map->blocks.items + map->spans[function].first : NULL;
}

static inline uint32_t block_index(const struct block_map *map, const struct basic_block *block)
{
	return block - map->blocks.items;
}

#endif
