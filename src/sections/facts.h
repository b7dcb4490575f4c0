/* What the evidence says of each function, from which sections.c makes the table. */
#ifndef SECTIONS_FACTS_H
#define SECTIONS_FACTS_H

#include "linker/map.h"

enum {
	FACT_TOOLCHAIN = 1 << 0,
	FACT_GO = 1 << 1,
	FACT_CLANG_INITIALISER = 1 << 2, /* clang keeps all of them in `.text.startup` */
	GUESS_TOOLCHAIN = 1 << 3,
	GUESS_INITIALISER = 1 << 4,
};

struct facts {
	const struct binary *binary;
	struct arena *arena; /* for rows that no map has */
	/* By function. Neighbours with the same row share a section.  */
	const struct map_row **rows;
	uint8_t *flags;
};

/* The functions that start in the @size bytes at @address. */
static inline struct index_span facts_span(const struct facts *facts, uint64_t address,
					   uint64_t size)
{
	const struct function *functions = facts->binary->functions.items;
	size_t count = facts->binary->functions.count;
	uint32_t first = FIRST_WHERE(i, count, functions[i].address >= address);
	return (struct index_span){
		first,
		FIRST_WHERE(i, count - first, functions[first + i].address - address >= size)};
}

static inline bool facts_has_row(const struct facts *facts, uint32_t function, uint64_t least_size)
{
	return facts->rows[function] && facts->rows[function]->size >= least_size;
}

/* Gives a copy of @row, and @flags, to the functions in its range. One object can begin as another
 * does, as crt1.o and Scrt1.o do, so the longer row wins. */
static inline enum of_status facts_add_row(struct facts *facts, struct map_row row, uint8_t flags,
					   struct of_error *err)
{
	struct map_row *copy;
	TRY(ARENA_ALLOCATE(facts->arena, copy, 1, err));
	*copy = row;
	copy->name_id = NO_INDEX;
	struct index_span span = facts_span(facts, row.address, row.size);
	for (uint32_t i = span.first; i < span.first + span.count; i++) {
		if (facts_has_row(facts, i, row.size))
			continue;
		facts->rows[i] = copy;
		facts->flags[i] |= flags;
	}
	return OF_OK;
}

#endif
