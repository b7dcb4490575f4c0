#include "names/lookup/findings.h"

#include <stdlib.h>

static uint64_t source_of(const struct finding *finding)
{
	return finding->choice ? finding->choice->number : 0;
}

/* The best first, and equal findings next to each other. */
static int by_merit(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;
	int order = COMPARE(!a->choice && !a->uses, !b->choice && !b->uses);
	order = order ? order : COMPARE(a->outcome, b->outcome);
	order = order ? order : COMPARE(a->rule, b->rule);
	order = order ? order : COMPARE(source_of(a), source_of(b));
	return order ? order : COMPARE((uintptr_t)a->uses, (uintptr_t)b->uses);
}

static enum of_status add_functions(struct findings *findings, const struct binary *binary,
				    const struct finding *finding, struct of_error *err)
{
	for (const struct name_use *use = finding->uses; use; use = binary_next_use(binary, use))
		TRY(ARRAY_PUSH(findings->functions, use->function, err));
	for (size_t i = 0; finding->choice && i < finding->choice->count; i++)
		TRY(ARRAY_PUSH(findings->functions, finding->choice->functions[i], err));
	return OF_OK;
}

enum of_status findings_combine(struct findings *findings, const struct binary *binary,
				bool is_one_function, struct match *out, struct of_error *err)
{
	*out = (struct match){.outcome = MATCH_GONE};
	if (!findings->list.count)
		return OF_OK;
	ARRAY_SORT(findings->list, by_merit);
	const struct finding *best = findings->list.items;
	*out = (struct match){.outcome = best->outcome, .rule = best->rule};
	if (findings->list.count == 1 && best->choice) {
		out->functions = best->choice->functions;
		out->count = best->choice->count;
		out->identity = best->choice->number;
		return OF_OK;
	}
	findings->functions.count = 0;
	ARRAY_EACH (finding, findings->list) {
		bool is_repeat = finding > best && by_merit(finding - 1, finding) == 0;
		bool is_needless = is_one_function && finding->outcome == MATCH_AMBIGUOUS &&
				   best->outcome != MATCH_AMBIGUOUS;
		if (!is_repeat && !is_needless)
			TRY(add_functions(findings, binary, finding, err));
	}
	indexes_sort_distinct(&findings->functions);
	out->functions = findings->functions.items;
	out->count = findings->functions.count;
	return OF_OK;
}

void findings_deinit(struct findings *findings)
{
	free(findings->list.items);
	free(findings->functions.items);
}
