#include "order/blocks/parts.h"

#include <elf.h>
#include <sys/param.h>

#include "order/blocks/code.h"

enum {
	LOOP_ALIGNMENT = 16,
	/* A jump that grows can put another out of reach. This many rounds settle nearly all. */
	ROUNDS = 4,
};

struct parting {
	const struct split *split;
	const struct basic_block *blocks; /* the map's */
	struct extent *extents;
	uint32_t first, end; /* the function's blocks */
	bool is_x86;
	bool has_offsets; /* from an earlier round */
};

/* The block, not empty, that starts at @address; or NO_INDEX if that is outside the function. */
static uint32_t block_at(const struct parting *parting, uint64_t address)
{
	const struct basic_block *blocks = parting->blocks + parting->first;
	size_t count = parting->end - parting->first;
	size_t at = FIRST_WHERE(i, count, blocks[i].address + blocks[i].size > address);
	while (at < count && !blocks[at].size)
		at++;
	return at < count && address >= blocks->address ? parting->first + at : NO_INDEX;
}

static uint32_t next_in_part(const struct parting *parting, uint32_t index)
{
	const uint32_t *clusters = parting->split->clusters;
	for (uint32_t i = index + 1; i < parting->end; i++)
		if (parting->blocks[i].size && clusters[i] == clusters[index])
			return i;
	return NO_INDEX;
}

static uint32_t jump_size(const struct parting *parting, uint32_t from, uint32_t to,
			  bool is_conditional)
{
	bool crosses = parting->split->clusters[from] != parting->split->clusters[to];
	/* AArch64's conditional jumps have a short reach, and go by way of a plain one. */
	if (!parting->is_x86)
		return crosses && is_conditional ? 8 : 4;
	const struct extent *extents = parting->extents;
	int64_t distance = extents[to].address - (extents[from].address + extents[from].size);
	bool is_near = !parting->has_offsets || (distance >= INT8_MIN && distance <= INT8_MAX);
	return !crosses && is_near ? 2 : is_conditional ? 6 : 5;
}

static uint32_t new_size(const struct parting *parting, uint32_t index)
{
	const struct basic_block *block = &parting->blocks[index];
	struct block_code code = block_code_read(parting->split->map, block);
	uint32_t size = block->size, taken = NO_INDEX, otherwise = NO_INDEX;
	if (block->flags & BLOCK_CAN_FALL_THROUGH)
		otherwise = block_at(parting, block->address + block->size);
	for (unsigned i = 0; i < code.jump_count; i++) {
		uint32_t target = block_at(parting, code.jumps[i].target);
		if (target == NO_INDEX)
			continue;
		size -= code.jumps[i].size;
		if (code.jumps[i].is_conditional && taken != NO_INDEX)
			size += jump_size(parting, index, taken, true);
		*(code.jumps[i].is_conditional ? &taken : &otherwise) = target;
	}
	uint32_t next = next_in_part(parting, index);
	if (taken != NO_INDEX && taken == next && otherwise != NO_INDEX)
		return size + jump_size(parting, index, otherwise, true);
	if (taken != NO_INDEX)
		size += jump_size(parting, index, taken, true);
	if (otherwise != NO_INDEX && otherwise != next)
		size += jump_size(parting, index, otherwise, false);
	return size;
}

static void lay_out_once(struct parting *parting, struct part_size *sizes, uint32_t clusters)
{
	for (uint32_t i = parting->first; i < parting->end; i++)
		parting->extents[i].size = parting->blocks[i].size ? new_size(parting, i) : 0;
	for (uint32_t i = 0; i <= clusters; i++)
		sizes[i] = (struct part_size){.alignment = parting->is_x86 ? 1 : 4};
	for (uint32_t i = parting->first; i < parting->end; i++) {
		const struct basic_block *block = &parting->blocks[i];
		struct part_size *part = &sizes[MIN(parting->split->clusters[i], clusters)];
		if (i > parting->first && block->address > block[-1].address + block[-1].size) {
			part->bytes = align_up(part->bytes, LOOP_ALIGNMENT);
			part->alignment = LOOP_ALIGNMENT;
		}
		parting->extents[i].address = part->bytes;
		part->bytes += parting->extents[i].size;
	}
	parting->has_offsets = true;
}

void parts_lay_out(const struct split *split, uint32_t function, struct extent *extents,
		   struct part_size *sizes, uint32_t clusters)
{
	const struct block_map *map = split->map;
	struct index_span span = map->spans[function];
	struct parting parting = {
		split,	    map->blocks.items,	     extents,
		span.first, span.first + span.count, .is_x86 = map->binary->machine == EM_X86_64};
	for (unsigned round = 0; round < ROUNDS; round++)
		lay_out_once(&parting, sizes, clusters);
}

uint64_t parts_count_seams(const struct split *split, const struct block_run *run)
{
	const struct basic_block *blocks = split->map->blocks.items;
	uint64_t count = 0;
	for (size_t i = 1; i < run->blocks.count; i++) {
		uint32_t before = run->blocks.items[i - 1], after = run->blocks.items[i];
		uint32_t next = before + 1;
		while (next < after && !blocks[next].size)
			next++;
		count += next == after && blocks[before].flags & BLOCK_CAN_FALL_THROUGH &&
			 split->clusters[before] != split->clusters[after];
	}
	return count;
}
