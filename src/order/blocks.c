#include "order/blocks.h"

#include <stdlib.h>

enum {
	LARGEST_USUAL_ALIGNMENT_BITS = 12,
	ALIGNMENT_SAMPLES = 4096,
};

static uint64_t end_of(const struct function *function)
{
	return function->address + layout_size(function);
}

/* The alignment that accounts for the most gaps between neighbours. */
static uint64_t usual_alignment(const struct binary *binary)
{
	size_t explained[LARGEST_USUAL_ALIGNMENT_BITS + 1] = {0};
	const struct function *functions = binary->functions.items;
	size_t count = binary->functions.count;
	for (size_t i = 1; i < count; i += count / ALIGNMENT_SAMPLES + 1) {
		uint64_t end = end_of(&functions[i - 1]), address = functions[i].address;
		for (unsigned bits = 0; bits < COUNT_OF(explained) && address % (1u << bits) == 0;
		     bits++)
			explained[bits] += align_up(end, 1u << bits) == address;
	}
	unsigned best = 0;
	for (unsigned bits = 1; bits < COUNT_OF(explained); bits++)
		if (explained[bits] > explained[best])
			best = bits;
	return 1u << best;
}

/* An alignment divides the address and exceeds the padding. Between those, it is the usual one. */
static void infer_alignment(struct block *block, uint64_t address, uint64_t gap, uint64_t usual)
{
	uint64_t most = address ? address & -address : usual;
	block->alignment = usual < most ? usual : most;
	if (gap >= most || gap >> LARGEST_USUAL_ALIGNMENT_BITS)
		block->lead = gap < UINT32_MAX ? gap & -block->alignment : 0;
	else
		while (block->alignment <= gap)
			block->alignment *= 2;
}

static bool continues_block(const struct binary *binary, const struct link_facts *facts,
			    uint32_t index, uint64_t block_end)
{
	const uint32_t *sections = facts->input_sections;
	const struct function *function = &binary->functions.items[index];
	if (function[-1].size && function->address < block_end)
		return true;
	return sections && sections[index] != NO_INDEX && sections[index] == sections[index - 1];
}

static enum of_status find_blocks(struct blocks *blocks, const struct link_facts *facts,
				  struct of_error *err)
{
	const struct binary *binary = blocks->binary;
	const struct function *functions = binary->functions.items;
	uint64_t usual = usual_alignment(binary), end = 0;
	TRY(ARRAY_RESERVE(blocks->list, binary->functions.count, err));
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		uint64_t address = functions[i].address;
		if (i == 0 || !continues_block(binary, facts, i, end)) {
			struct block block = {.first = i, .is_fixed = true};
			infer_alignment(&block, address, i && address > end ? address - end : 0,
					usual);
			TRY(ARRAY_PUSH(blocks->list, block, err));
			end = address;
		}
		struct block *block = &blocks->list.items[blocks->list.count - 1];
		if (end_of(&functions[i]) > end)
			end = end_of(&functions[i]);
		if (facts->movable ? facts->movable[i] : function_has_own_section(&functions[i]))
			block->is_fixed = false;
		block->count++;
		block->size = end - functions[block->first].address;
		blocks->block_of[i] = blocks->list.count - 1;
	}
	return OF_OK;
}

/* An order file cannot tell same-named statics apart, so they move together. */
static void find_namesakes(struct blocks *blocks)
{
	const struct binary *binary = blocks->binary;
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		blocks->namesake[i] = i;
		blocks->next_namesake[i] = NO_INDEX;
	}
	for (size_t i = 0; i < binary->use_count; i++) {
		const struct name_use *use = &binary->uses[i];
		uint32_t first = use->function, last = first;
		if (!binary_next_use(binary, use) || blocks->namesake[first] != first ||
		    blocks->next_namesake[first] != NO_INDEX)
			continue;
		while ((use = binary_next_use(binary, use))) {
			uint32_t other = use->function;
			if (other == last || blocks->namesake[other] != other ||
			    blocks->next_namesake[other] != NO_INDEX)
				continue;
			blocks->namesake[other] = first;
			blocks->next_namesake[last] = other;
			last = other;
		}
	}
}

enum of_status blocks_init(struct blocks *blocks, const struct binary *binary,
			   const struct link_facts *facts, struct of_error *err)
{
	blocks->binary = binary;
	TRY(ALLOCATE(blocks->block_of, binary->functions.count, err));
	TRY(ALLOCATE(blocks->namesake, binary->functions.count, err));
	TRY(ALLOCATE(blocks->next_namesake, binary->functions.count, err));
	find_namesakes(blocks);
	return find_blocks(blocks, facts ? facts : &(struct link_facts){0}, err);
}

void blocks_deinit(struct blocks *blocks)
{
	free(blocks->list.items);
	free(blocks->block_of);
	free(blocks->namesake);
	free(blocks->next_namesake);
}
