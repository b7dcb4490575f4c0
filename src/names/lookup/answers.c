#include "names/lookup/answers.h"

#include <stdlib.h>

static uint64_t source_of(const struct answer *answer)
{
	return answer->choice ? answer->choice->number : 0;
}

/* The best first, and equal answers next to each other. */
static int by_merit(const void *left, const void *right)
{
	const struct answer *a = left, *b = right;
	int order = COMPARE(!a->choice && !a->uses, !b->choice && !b->uses);
	order = order ? order : COMPARE(a->outcome, b->outcome);
	order = order ? order : COMPARE(a->rule, b->rule);
	order = order ? order : COMPARE(source_of(a), source_of(b));
	return order ? order : COMPARE((uintptr_t)a->uses, (uintptr_t)b->uses);
}

static enum of_status add_functions(index_array *functions, const struct binary *binary,
				    const struct answer *answer, struct of_error *err)
{
	for (const struct name_use *use = answer->uses; use; use = binary_next_use(binary, use))
		TRY(ARRAY_PUSH(*functions, use->function, err));
	for (size_t i = 0; answer->choice && i < answer->choice->count; i++)
		TRY(ARRAY_PUSH(*functions, answer->choice->functions[i], err));
	return OF_OK;
}

/* Drops repeats, and with @is_one_function the ambiguous answers beside a sure one. */
static void keep_useful(struct answers *answers, bool is_one_function)
{
	ARRAY_SORT(answers->list, by_merit);
	struct answer *list = answers->list.items;
	size_t kept = 1;
	for (size_t i = 1; i < answers->list.count; i++)
		if (by_merit(&list[kept - 1], &list[i]) != 0 &&
		    !(is_one_function && list[i].outcome == MATCH_AMBIGUOUS &&
		      list->outcome != MATCH_AMBIGUOUS))
			list[kept++] = list[i];
	answers->list.count = kept;
}

/* Thousands of questions can have the same answers, of thousands of functions. They are joined
 * once. */
static enum of_status join(struct answers *answers, const struct binary *binary, struct match *out,
			   struct of_error *err)
{
	answers->key.count = 0;
	ARRAY_EACH (answer, answers->list) {
		uint64_t sources[] = {source_of(answer), (uintptr_t)answer->uses};
		TRY(text_append(&answers->key, sources, sizeof sources, err));
	}
	uint32_t id;
	TRY(id_table_add(&answers->joined_ids, answers->key.items, answers->key.count, &id, err));
	if (id == answers->joined.count) {
		TRY(ARRAY_EXTEND(answers->joined, (size_t)id + 1, err));
		ARRAY_EACH (answer, answers->list)
			TRY(add_functions(&answers->joined.items[id], binary, answer, err));
		indexes_sort_distinct(&answers->joined.items[id]);
	}
	out->functions = answers->joined.items[id].items;
	out->count = answers->joined.items[id].count;
	out->identity = id + 1;
	return OF_OK;
}

enum of_status answers_combine(struct answers *answers, const struct binary *binary,
			       bool is_one_function, struct match *out, struct of_error *err)
{
	*out = (struct match){.outcome = MATCH_GONE};
	if (!answers->list.count)
		return OF_OK;
	keep_useful(answers, is_one_function);
	const struct answer *best = answers->list.items;
	*out = (struct match){.outcome = best->outcome, .rule = best->rule};
	/* The usual answer is one function, which needs no table. */
	ARRAY_EACH (answer, answers->list) {
		const uint32_t *function = answer->choice ? answer->choice->functions
					   : answer->uses ? &answer->uses->function
							  : NULL;
		if (!function)
			continue;
		bool has_several = answer->choice ? answer->choice->count > 1
						  : binary_next_use(binary, answer->uses) != NULL;
		if (has_several || (out->functions && *out->functions != *function))
			return join(answers, binary, out, err);
		out->functions = function;
		out->count = 1;
	}
	return OF_OK;
}

void answers_deinit(struct answers *answers)
{
	ARRAY_EACH (functions, answers->joined)
		free(functions->items);
	free(answers->joined.items);
	id_table_deinit(&answers->joined_ids);
	free(answers->list.items);
	free(answers->key.items);
}
