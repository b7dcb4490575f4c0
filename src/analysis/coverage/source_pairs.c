/*
 * Pairs the source functions of two releases. Lines move with every edit and directories with every
 * checkout, so the pairing goes in rounds, from the strictest, each among those that are left. A
 * round compares one form of the name, and either the last few parts of the path or the module.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "analysis/coverage/comparison.h"
#include "analysis/coverage/source_names.h"
#include "base/digest.h"

#define DEEPEST_PATH 32

enum name_form {
	AS_LINKED,
	GENERIC,  /* another instance, hash or list of parameters */
	OWN_NAME, /* another scope, or a name that is no longer mangled since it is only inlined */
};

struct unpaired {
	const struct coverage_function *row; /* NULL once it has been paired */
	uint32_t index, module;		     /* the module is a covered one, or NO_INDEX */
	uint64_t name;
};

struct side {
	ARRAY(struct unpaired) list; /* by file and line */
	struct keyed_index *sorted;
	size_t count; /* of those that take part in the round */
};

struct pairing {
	struct comparison *comparison;
	struct side old, now;
	text_buffer scratch;
};

static void pairing_deinit(struct pairing *pairing)
{
	free(pairing->old.list.items);
	free(pairing->old.sorted);
	free(pairing->now.list.items);
	free(pairing->now.sorted);
	free(pairing->scratch.items);
}

static enum of_status digest_names(struct side *side, enum name_form form, text_buffer *scratch,
				   struct of_error *err)
{
	size_t kept = 0;
	ARRAY_EACH (item, side->list) {
		if (!item->row)
			continue;
		const char *name = item->row->function->name;
		if (form != AS_LINKED) {
			TRY(source_name_generic(name, scratch, err));
			name = form == OWN_NAME ? source_name_last_part(scratch->items)
						: scratch->items;
		}
		item->name = digest_add_bytes(0, name, strlen(name));
		side->list.items[kept++] = *item;
	}
	side->list.count = kept;
	return OF_OK;
}

/* The last @parts parts of @path, or NULL if it has fewer. */
static const char *path_tail(const char *path, unsigned parts)
{
	const char *at = path + strlen(path);
	for (; at > path; at--)
		if (at[-1] == '/' && --parts == 0)
			return at;
	return parts == 1 ? path : NULL;
}

/* With no @parts, the module stands in for the path. */
static enum of_status sort_side(struct side *side, unsigned parts, struct of_error *err)
{
	side->count = 0;
	for (uint32_t i = 0; i < side->list.count; i++) {
		const struct unpaired *item = &side->list.items[i];
		const char *file = item->row && parts ? item->row->source.file : NULL;
		const char *tail = file ? path_tail(file, parts) : NULL;
		if (tail)
			side->sorted[side->count++] = (struct keyed_index){
				digest_add_bytes(item->name, tail, strlen(tail)), i};
		else if (item->row && !parts && item->module != NO_INDEX)
			side->sorted[side->count++] =
				(struct keyed_index){digest_add(item->name, item->module), i};
	}
	return key_sort(side->sorted, side->count, err);
}

static void pair(struct comparison *comparison, struct unpaired *old, struct unpaired *now)
{
	comparison->heirs[old->index] = now->index;
	comparison->past[now->index] = !has_run(old->row->state)  ? PAST_NEVER_RAN
				       : has_run(now->row->state) ? PAST_RAN
								  : PAST_RAN_AND_IS_LOST;
	old->row = now->row = NULL;
}

/* The functions of one side that have one key. */
struct run {
	const struct side *side;
	size_t next, end;
};

static struct run run_from(const struct side *side, size_t start)
{
	size_t end = start;
	while (end < side->count && side->sorted[end].key == side->sorted[start].key)
		end++;
	return (struct run){side, start, end};
}

static struct unpaired *take_next(struct run *run, bool must_have_run)
{
	while (run->next < run->end) {
		struct unpaired *item =
			&run->side->list.items[run->side->sorted[run->next++].index];
		if (item->row && (!must_have_run || has_run(item->row->state)))
			return item;
	}
	return NULL;
}

static void pair_in_order(struct comparison *comparison, struct run old, bool old_ran,
			  struct run now, bool now_runs)
{
	struct unpaired *then, *present;
	while ((then = take_next(&old, old_ran)) && (present = take_next(&now, now_runs)))
		pair(comparison, then, present);
}

/* If their number has changed, their order says nothing, and as many must run as did. */
static void pair_namesakes(struct comparison *comparison, struct run old, struct run now)
{
	if (old.end - old.next != now.end - now.next) {
		pair_in_order(comparison, old, true, now, true);
		pair_in_order(comparison, old, true, now, false);
	}
	pair_in_order(comparison, old, false, now, false);
}

static enum of_status pair_round(struct pairing *pairing, unsigned parts, struct of_error *err)
{
	const struct side *old = &pairing->old, *now = &pairing->now;
	TRY(sort_side(&pairing->old, parts, err));
	TRY(sort_side(&pairing->now, parts, err));
	for (size_t i = 0, j = 0; i < old->count && j < now->count;) {
		if (old->sorted[i].key != now->sorted[j].key) {
			*(old->sorted[i].key < now->sorted[j].key ? &i : &j) += 1;
			continue;
		}
		struct run then = run_from(old, i), present = run_from(now, j);
		pair_namesakes(pairing->comparison, then, present);
		i = then.end;
		j = present.end;
	}
	return OF_OK;
}

static unsigned deepest_path(const struct side *side)
{
	unsigned deepest = 1;
	ARRAY_EACH (item, side->list)
		while (item->row->source.file && deepest < DEEPEST_PATH &&
		       path_tail(item->row->source.file, deepest + 1))
			deepest++;
	return deepest;
}

enum of_status pair_source_functions(struct comparison *comparison, struct of_error *err)
{
	static const struct {
		enum name_form form;
		bool by_path;
	} rounds[] = {{AS_LINKED, true},
		      {GENERIC, true},
		      {AS_LINKED, false},
		      {GENERIC, false},
		      {OWN_NAME, true}};
	SCOPED(pairing) struct pairing pairing = {.comparison = comparison};
	for (uint32_t i = 0; i < comparison->baseline->functions.count; i++) {
		const struct coverage_function *row = &comparison->baseline->functions.items[i].row;
		struct unpaired item = {row, i, comparison->successors[row->module], 0};
		TRY(ARRAY_PUSH(pairing.old.list, item, err));
	}
	for (uint32_t i = 0; i < comparison->coverage->functions.count; i++) {
		const struct coverage_function *row = &comparison->coverage->functions.items[i];
		TRY(ARRAY_PUSH(pairing.now.list, ((struct unpaired){row, i, row->module, 0}), err));
	}
	TRY(ALLOCATE(pairing.old.sorted, pairing.old.list.count, err));
	TRY(ALLOCATE(pairing.now.sorted, pairing.now.list.count, err));
	for (size_t i = 0; i < COUNT_OF(rounds); i++) {
		TRY(digest_names(&pairing.old, rounds[i].form, &pairing.scratch, err));
		TRY(digest_names(&pairing.now, rounds[i].form, &pairing.scratch, err));
		if (!rounds[i].by_path) {
			TRY(pair_round(&pairing, 0, err));
			continue;
		}
		unsigned old_depth = deepest_path(&pairing.old), depth = deepest_path(&pairing.now);
		for (unsigned parts = MIN(old_depth, depth); parts > 0; parts--)
			TRY(pair_round(&pairing, parts, err));
	}
	return OF_OK;
}
