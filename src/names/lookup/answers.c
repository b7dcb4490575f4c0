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

static enum of_status add_functions(struct answers *answers, const struct binary *binary,
				    const struct answer *answer, struct of_error *err)
{
	for (const struct name_use *use = answer->uses; use; use = binary_next_use(binary, use))
		TRY(ARRAY_PUSH(answers->functions, use->function, err));
	for (size_t i = 0; answer->choice && i < answer->choice->count; i++)
		TRY(ARRAY_PUSH(answers->functions, answer->choice->functions[i], err));
	return OF_OK;
}

enum of_status answers_combine(struct answers *answers, const struct binary *binary,
			       bool is_one_function, struct match *out, struct of_error *err)
{
	*out = (struct match){.outcome = MATCH_GONE};
	if (!answers->list.count)
		return OF_OK;
	ARRAY_SORT(answers->list, by_merit);
	const struct answer *best = answers->list.items;
	*out = (struct match){.outcome = best->outcome, .rule = best->rule};
	if (answers->list.count == 1 && best->choice) {
		out->functions = best->choice->functions;
		out->count = best->choice->count;
		out->identity = best->choice->number;
		return OF_OK;
	}
	answers->functions.count = 0;
	ARRAY_EACH (answer, answers->list) {
		bool is_repeat = answer > best && by_merit(answer - 1, answer) == 0;
		bool is_needless = is_one_function && answer->outcome == MATCH_AMBIGUOUS &&
				   best->outcome != MATCH_AMBIGUOUS;
		if (!is_repeat && !is_needless)
			TRY(add_functions(answers, binary, answer, err));
	}
	indexes_sort_distinct(&answers->functions);
	out->functions = answers->functions.items;
	out->count = answers->functions.count;
	return OF_OK;
}

void answers_deinit(struct answers *answers)
{
	free(answers->list.items);
	free(answers->functions.items);
}
