#include "analysis/check/ranks.h"

#include "analysis/check/runtime.h"
#include "base/text.h"
#include "names/symbol.h"
#include "names/thunk.h"

/* How far before a listed function its section may start. Names further off are not even read. */
#define MATES_BEFORE 16

/* Says that the entry of @rank may have moved this function, listed or not. */
static void claim(struct slot *slot, uint32_t rank)
{
	if (slot->role == ROLE_FOREIGN)
		slot->role = ROLE_COMPANION;
	else if (rank < slot->earliest)
		slot->earliest = rank;
	else if (rank > slot->latest)
		slot->latest = rank;
}

/* A name moves every function that has it, whether or not the entry meant them all. */
static void claim_namesakes(struct lineup *lineup, const char *name, uint32_t rank)
{
	for (const struct name_use *use = binary_find_name(lineup->binary, name); use;
	     use = binary_next_use(lineup->binary, use))
		claim(&lineup->slots[use->function], rank);
}

/* An entry that only repeats a function under another name shares the rank of the one before. */
static void rank_entries(struct lineup *lineup, const struct resolved_order *resolved,
			 enum linker linker)
{
	uint32_t rank = 0;
	ARRAY_EACH (entry, resolved->entries) {
		rank += entry->count > 0;
		/* gold takes the last mention of a name, and a name of two functions has two. */
		bool may_be_later =
			linker == LINKER_GOLD && entry->count > 1 && entry->mentions > 1;
		/* With the old binary at hand, the link may have told these instances apart. */
		may_be_later |= entry->outcome == MATCH_AMBIGUOUS;
		for (uint32_t i = entry->first; i < entry->first + entry->count; i++) {
			struct slot *slot = &lineup->slots[resolved->functions.items[i]];
			slot->rank = slot->earliest = rank;
			slot->latest = may_be_later ? UINT32_MAX : rank;
		}
		if (!entry->count)
			claim_namesakes(lineup, entry->name, rank);
	}
}

static enum of_status claim_namesakes_of_aliases(struct lineup *lineup, const index_array *listed,
						 struct of_error *err)
{
	SCOPED(id_table) struct id_table seen = {.borrows_keys = true};
	ARRAY_EACH (index, *listed) {
		const struct function *function = &lineup->binary->functions.items[*index];
		for (uint32_t i = 0; function->alias_count > 1 && i < function->alias_count; i++) {
			const char *name = function->aliases[i];
			uint32_t before = seen.count, id;
			TRY(id_table_add_text(&seen, name, &id, err));
			if (id == before)
				claim_namesakes(lineup, name, lineup->slots[*index].rank);
		}
	}
	return OF_OK;
}

static bool is_thunk_of(const struct function *thunk, const struct function *function)
{
	const char *target = thunk_target(thunk->name);
	for (uint32_t i = 0; target && i < function->alias_count; i++)
		if (text_equals(text_after(function->aliases[i], "_Z"), target))
			return true;
	return false;
}

/* Functions that move as one may do so at a mention of any. */
static void claim_together(struct lineup *lineup, uint32_t first, uint32_t end)
{
	uint32_t earliest = UINT32_MAX, latest = 0;
	for (const struct slot *slot = &lineup->slots[first]; slot < &lineup->slots[end]; slot++) {
		if (slot->role < ROLE_JUDGED)
			continue;
		earliest = slot->rank < earliest ? slot->rank : earliest;
		latest = slot->rank > latest ? slot->rank : latest;
	}
	for (uint32_t i = first; earliest <= latest && i < end; i++) {
		claim(&lineup->slots[i], earliest);
		claim(&lineup->slots[i], latest);
	}
}

static bool is_frame_function(const struct function *function)
{
	return runtime_part_of(function) == RUNTIME_FRAME;
}

/* Those are a function and its thunks, and the functions of crtbegin.o. */
static void claim_section_mates(struct lineup *lineup)
{
	const struct function *functions = lineup->binary->functions.items;
	size_t count = lineup->binary->functions.count;
	for (uint32_t first = 0, listed = 0, end; first < count; first = end) {
		while (listed < count &&
		       (listed < first || lineup->slots[listed].role < ROLE_JUDGED))
			listed++;
		if (listed - first > MATES_BEFORE)
			first = listed - MATES_BEFORE;
		bool is_frame = is_frame_function(&functions[first]);
		end = first + 1;
		while (end < count && (is_frame ? is_frame_function(&functions[end])
						: is_thunk_of(&functions[end], &functions[first])))
			end++;
		claim_together(lineup, first, end);
	}
}

static bool are_one_family(const struct function *a, const struct function *b)
{
	size_t length = name_family_length(a->name);
	return strncmp(a->name, b->name, length) == 0 && name_family_length(b->name) == length;
}

/* `patch` puts a function's clones beside it. */
static void claim_family(struct lineup *lineup, uint32_t index, int step)
{
	const struct function *functions = lineup->binary->functions.items;
	for (uint32_t i = index + step;
	     i < lineup->binary->functions.count && lineup->slots[i].role == ROLE_FOREIGN &&
	     are_one_family(&functions[index], &functions[i]);
	     i += step)
		lineup->slots[i].role = ROLE_COMPANION;
}

enum of_status lineup_assign_ranks(struct lineup *lineup, const struct resolved_order *resolved,
				   enum linker linker, struct of_error *err)
{
	rank_entries(lineup, resolved, linker);
	ARRAY_EACH (index, resolved->functions) {
		claim_family(lineup, *index, -1);
		claim_family(lineup, *index, 1);
	}
	claim_section_mates(lineup);
	return claim_namesakes_of_aliases(lineup, &resolved->functions, err);
}
