/*
 * The blocks that ran stay, in the order that the compiler gave them, so that a path which was
 * recorded takes no more jumps than before.
 *
 * clang finds an entry by a function's name, and tells same-named statics apart only by debug
 * information. Without that, they share one entry, which keeps whatever any of them needs.
 */
#include "order/blocks/plan.h"

#include <stdlib.h>

#include "binary/source_units.h"
#include "order/blocks/code.h"

struct plan {
	const struct block_plan_request *request;
	const struct block_map *map;
	struct block_list *list;
	bool *stays;	     /* by block */
	bool *is_due;	     /* by function: it is to get an entry, and has none yet */
	const char **units;  /* by function; read when they are first needed */
	size_t unsplittable; /* functions that ran, and that block_code_can_split() is false of */
	struct id_table met; /* the names that some family has */
};

/* Functions that share a name, directly or through another of them. */
struct family {
	index_array members; /* those that are due */
	text_array names;
	bool has_namesakes;    /* whether due or not */
	bool has_unsplittable; /* likewise */
};

static void plan_deinit(struct plan *plan)
{
	free(plan->stays);
	free(plan->is_due);
	id_table_deinit(&plan->met);
}

static void family_deinit(struct family *family)
{
	free(family->members.items);
	free(family->names.items);
}

static void keep_whole(struct plan *plan, uint32_t function)
{
	EACH_BLOCK (block, plan->map, function)
		plan->stays[block_index(plan->map, block)] = true;
}

static void keep_what_ran(struct plan *plan)
{
	const struct block_plan_request *request = plan->request;
	for (size_t i = 0; i < request->runs->runs.count; i++) {
		if (request->is_held_out && request->is_held_out[i])
			continue;
		const struct block_run *run = &request->runs->runs.items[i];
		ARRAY_EACH (block, run->blocks)
			plan->stays[*block] = true;
		ARRAY_EACH (function, run->whole)
			keep_whole(plan, *function);
	}
}

/* An empty block cannot be seen to run. If it left, the path through it would go there and back. */
static void keep_empty_blocks(struct plan *plan, uint32_t function)
{
	struct index_span span = plan->map->spans[function];
	bool next_stays = true;
	for (uint32_t i = span.first + span.count; i-- > span.first;) {
		plan->stays[i] |= !plan->map->blocks.items[i].size && next_stays;
		next_stays = plan->stays[i];
	}
	plan->stays[span.first] = true;
}

static void choose_functions(struct plan *plan)
{
	ARRAY_EACH (function, *plan->request->functions) {
		const struct function *code = &plan->map->binary->functions.items[*function];
		bool ran = false, has_plain_names = true;
		EACH_BLOCK (block, plan->map, *function)
			ran |= plan->stays[block_index(plan->map, block)];
		for (uint32_t i = 0; i < code->alias_count; i++)
			has_plain_names &= block_list_can_hold(code->aliases[i]);
		plan->is_due[*function] = ran && has_plain_names;
		if (!ran)
			continue;
		keep_empty_blocks(plan, *function);
		if (block_code_can_split(plan->map, *function))
			continue;
		keep_whole(plan, *function);
		plan->unsplittable++;
	}
}

static enum of_status add_name(struct plan *plan, struct family *family, uint32_t member,
			       const char *name, struct of_error *err)
{
	const struct binary *binary = plan->map->binary;
	uint32_t id, known = plan->met.count;
	TRY(id_table_add_text(&plan->met, name, &id, err));
	if (id < known)
		return OF_OK;
	TRY(ARRAY_PUSH(family->names, name, err));
	for (const struct name_use *use = binary_find_name(binary, name); use;
	     use = binary_next_use(binary, use)) {
		family->has_namesakes |= use->function != member;
		family->has_unsplittable |= !block_code_can_split(plan->map, use->function);
		if (plan->is_due[use->function])
			TRY(ARRAY_PUSH(family->members, use->function, err));
		plan->is_due[use->function] = false;
	}
	return OF_OK;
}

static enum of_status gather_family(struct plan *plan, uint32_t function, struct family *family,
				    struct of_error *err)
{
	plan->is_due[function] = false;
	TRY(ARRAY_PUSH(family->members, function, err));
	for (size_t i = 0; i < family->members.count; i++) {
		uint32_t member = family->members.items[i];
		const struct function *code = &plan->map->binary->functions.items[member];
		for (uint32_t alias = 0; alias < code->alias_count; alias++)
			TRY(add_name(plan, family, member, code->aliases[alias], err));
	}
	return OF_OK;
}

static enum of_status can_tell_apart(struct plan *plan, const struct family *family, bool *answer,
				     struct of_error *err)
{
	if (!plan->units)
		TRY(source_units_read(plan->map->binary, &plan->list->arena,
				      plan->request->warnings, &plan->units, err));
	SCOPED(id_table) struct id_table units = {0};
	ARRAY_EACH (member, family->members)
		if (block_list_can_hold(plan->units[*member]))
			TRY(id_table_add_text(&units, plan->units[*member], &(uint32_t){0}, err));
	*answer = units.count == family->members.count;
	return OF_OK;
}

/*
 * Adds the blocks that @function needs to the entry. Its landing pads must all lie in one part, so
 * if the entry has one of them, it needs them all.
 */
static enum of_status add_blocks(const struct plan *plan, uint32_t function,
				 struct id_table *listed, struct block_entry *entry,
				 struct of_error *err)
{
	bool keeps_pads = false;
	EACH_BLOCK (block, plan->map, function)
		keeps_pads |= block->flags & BLOCK_IS_LANDING_PAD &&
			      id_table_find(listed, &block->id, sizeof block->id) != NO_INDEX;
	EACH_BLOCK (block, plan->map, function)
		keeps_pads |= block->flags & BLOCK_IS_LANDING_PAD &&
			      plan->stays[block_index(plan->map, block)];
	EACH_BLOCK (block, plan->map, function) {
		if (!plan->stays[block_index(plan->map, block)] &&
		    !(keeps_pads && block->flags & BLOCK_IS_LANDING_PAD))
			continue;
		uint32_t position;
		TRY(id_table_add(listed, &block->id, sizeof block->id, &position, err));
		if (position == entry->ids.count)
			TRY(ARRAY_PUSH(entry->ids, block->id, err));
	}
	return OF_OK;
}

static enum of_status add_entry(struct plan *plan, const char *unit, const text_array *names,
				const index_array *members, struct of_error *err)
{
	struct block_list *list = plan->list;
	TRY(ARRAY_PUSH(list->entries, ((struct block_entry){.unit = unit}), err));
	struct block_entry *entry = &list->entries.items[list->entries.count - 1];
	ARRAY_EACH (name, *names)
		TRY(ARRAY_PUSH(entry->names, *name, err));
	ARRAY_EACH (member, *members)
		TRY(ARRAY_PUSH(entry->shapes, block_code_shape(plan->map, *member), err));
	SCOPED(id_table) struct id_table listed = {0};
	size_t before;
	do {
		before = entry->ids.count;
		ARRAY_EACH (member, *members)
			TRY(add_blocks(plan, *member, &listed, entry, err));
	} while (members->count > 1 && entry->ids.count > before);
	return OF_OK;
}

static enum of_status add_family(struct plan *plan, uint32_t function, struct of_error *err)
{
	SCOPED(family) struct family family = {0};
	TRY(gather_family(plan, function, &family, err));
	/* An entry might reach a namesake, and split that. */
	if (family.has_namesakes && family.has_unsplittable)
		return OF_OK;
	bool are_apart = false;
	if (family.has_namesakes)
		TRY(can_tell_apart(plan, &family, &are_apart, err));
	if (!are_apart)
		return add_entry(plan, NULL, &family.names, &family.members, err);
	ARRAY_EACH (member, family.members) {
		const struct function *code = &plan->map->binary->functions.items[*member];
		text_array names = {(const char **)code->aliases, code->alias_count, 0};
		TRY(add_entry(plan, plan->units[*member], &names, &(index_array){member, 1, 0},
			      err));
	}
	return OF_OK;
}

enum of_status block_plan_make(const struct block_plan_request *request, struct block_list *list,
			       struct of_error *err)
{
	const struct block_map *map = &request->runs->map;
	SCOPED(plan) struct plan plan = {request, map, list, .met.borrows_keys = true};
	TRY(ALLOCATE(plan.stays, map->blocks.count, err));
	TRY(ALLOCATE(plan.is_due, map->binary->functions.count, err));
	keep_what_ran(&plan);
	choose_functions(&plan);
	if (plan.unsplittable)
		warnings_add(
			request->warnings,
			"%s: functions with a stack frame (%zu) stay whole, as this clang would "
			"break their unwind tables on AArch64; to split them, build with clang "
			"22 or later",
			map->binary->path, plan.unsplittable);
	ARRAY_EACH (function, *request->functions)
		if (plan.is_due[*function])
			TRY(add_family(&plan, *function, err));
	return OF_OK;
}
