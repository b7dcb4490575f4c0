#include "analysis/check/split.h"

#include <stdlib.h>

#include "base/text.h"
#include "order/blocks/code.h"

#define RECORD_AGAIN                                                                               \
	"a list holds only for the sources, compiler and flags that were recorded; record this "   \
	"build with --blocks, and generate the list again"

const struct split_description split_descriptions[] = {
	[SPLIT_GONE] = {"gone", "not in the binary, so the list was made from other code",
			RECORD_AGAIN},
	[SPLIT_CHANGED] = {"changed", "changed, so the list was made from other code",
			   RECORD_AGAIN},
	[SPLIT_UNMAPPED] = {"unmapped", "not in a block map, which alone can prove a split",
			    "with LTO, link through `orderfile link --blocks`; without, compile "
			    "with clang and -fbasic-block-address-map "
			    "-fbasic-block-sections=list=FILE; keep .llvm_bb_addr_map until after "
			    "the check"},
	[SPLIT_IGNORED] =
		{"not-split", "not split as the list says",
		 "with LTO, link through `orderfile link --blocks`; without, compile "
		 "everything again, past any compiler cache, with "
		 "-fbasic-block-sections=list=FILE and the -g flags of the recorded build"},
	[SPLIT_UNSOUND] = {"unsound", "split by a clang that breaks unwind tables on AArch64",
			   "build with clang 22 or later, or record and generate with this one"},
	[SPLIT_NOT_APART] = {"not-apart", "split, but with the cold part among the ordered code",
			     "take the .cold names out of the order, and link with `orderfile "
			     "link`"},
};

/* The list knows nothing of the blocks that clang adds to reach far ones. */
static bool is_in_cold_part(const struct split *split, uint32_t function,
			    const struct basic_block *block)
{
	return block->size && block->part != function && split_is_cold(split, block) &&
	       !split->map->binary->functions.items[block->part].is_block;
}

/* A part that a linker has folded into some function has no place of its own. */
static bool is_apart(const struct split *split, uint32_t function, uint64_t start, uint64_t end)
{
	const struct block_map *map = split->map;
	EACH_BLOCK (block, map, function)
		if (block->address >= start && block->address < end &&
		    is_in_cold_part(split, function, block) &&
		    map->binary->functions.items[block->part].kind == CODE_FRAGMENT)
			return false;
	return true;
}

static bool is_sound(const struct block_map *map, uint32_t function)
{
	EACH_BLOCK (block, map, function)
		if (block->part != function)
			return block_code_can_split(map, function);
	return true;
}

static void add_bytes(struct split_check *check, const struct split *split, uint32_t function)
{
	uint64_t cold_before = check->cold_bytes;
	EACH_BLOCK (block, split->map, function)
		*(is_in_cold_part(split, function, block) ? &check->cold_bytes
							  : &check->hot_bytes) += block->size;
	check->split += check->cold_bytes > cold_before;
}

enum of_status split_check_run(struct split_check *check, const struct block_list *list,
			       const struct binary *binary, uint64_t start, uint64_t end,
			       struct of_error *err)
{
	SCOPED(block_map) struct block_map map = {0};
	TRY(block_map_read(&map, binary, err));
	SCOPED(split) struct split split = {0};
	TRY(split_init(&split, list, &map, err));
	check->list = list;
	check->listed = split.functions.count;
	ARRAY_EACH (each, split.functions) {
		struct split_problem problem = {each->entry, each->state};
		if (each->state == SPLIT_DONE && !is_apart(&split, each->function, start, end))
			problem.state = SPLIT_NOT_APART;
		if (each->state == SPLIT_DONE && !is_sound(&map, each->function))
			problem.state = SPLIT_UNSOUND;
		check->state_counts[problem.state]++;
		if (problem.state == SPLIT_DONE)
			add_bytes(check, &split, each->function);
		else
			TRY(ARRAY_PUSH(check->problems, problem, err));
	}
	return OF_OK;
}

void split_check_deinit(struct split_check *check)
{
	free(check->problems.items);
}

enum of_status split_check_status(const struct split_check *check, const char *binary_path,
				  struct of_error *err)
{
	const struct split_problem *worst = NULL;
	ARRAY_EACH (problem, check->problems)
		if (!worst || problem->state < worst->state)
			worst = problem;
	if (!worst)
		return OF_OK;
	size_t count = check->state_counts[worst->state];
	const struct split_description *description = &split_descriptions[worst->state];
	return FAIL(err, OF_E_CHECK, "%s: %zu of the %zu function%s in %s %s %s; %s", binary_path,
		    count, check->listed, plural(check->listed), check->list->path,
		    count == 1 ? "is" : "are", description->cause, description->way_out);
}
