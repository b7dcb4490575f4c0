#include "analysis/check/check.h"

#include <elf.h>
#include <stdlib.h>

#include "analysis/check/checker.h"
#include "analysis/check/constructors.h"
#include "analysis/check/ranks.h"
#include "analysis/check/runtime.h"
#include "base/text.h"

/* "A few": this share of a long list; of a short one, up to three, and one for three in place. */
#define FEW_PERCENT 5
#define FEW_FUNCTIONS 3

static void checker_deinit(struct checker *checker)
{
	free(checker->lineup.slots);
	free(checker->grouped_constructors);
}

static const uint32_t *functions_of(const struct checker *checker,
				    const struct resolved_entry *entry)
{
	return entry->count ? checker->resolved->functions.items + entry->first : NULL;
}

/* Whether only listed code lies between the region and one end of its output section. */
static bool reaches_edge(const struct checker *checker, uint32_t index, int step)
{
	for (; index < checker->binary->functions.count &&
	       section_holds(checker->main_section, function_at(checker, index));
	     index += step)
		if (checker->lineup.slots[index].role == ROLE_FOREIGN &&
		    !comes_unlisted(function_at(checker, index)))
			return false;
	return true;
}

/*
 * Source order often agrees with call order for a while. A region that a linker made is also where
 * that linker puts one: first; for gold, maybe last; for lld with range thunks, in the middle.
 */
static bool region_is_where_linkers_put_it(const struct checker *checker)
{
	unsigned machine = checker->binary->machine;
	if (checker->options.order_was_applied || reaches_edge(checker, checker->lineup.first, -1))
		return true;
	if (checker->linker == LINKER_GOLD)
		return reaches_edge(checker, checker->lineup.end, 1);
	return checker->linker == LINKER_LLD && machine != EM_X86_64 && machine != EM_386;
}

static enum of_status judge_lineup(struct checker *checker, struct check_result *result,
				   struct of_error *err)
{
	struct lineup *lineup = &checker->lineup;
	free(lineup->slots);
	*lineup = (struct lineup){.binary = checker->binary};
	checker->judged = checker->judged_in_place = 0;
	TRY(ALLOCATE(lineup->slots, checker->binary->functions.count, err));
	checker_assign_roles(checker);
	TRY(lineup_assign_ranks(lineup, checker->resolved, checker->linker, err));
	if (!checker->judged)
		return OF_OK;

	TRY(lineup_judge(lineup, err));
	if (checker->linker == LINKER_LLD)
		lineup_mark_between_namesakes(lineup);
	ARRAY_EACH (index, checker->resolved->functions)
		checker->judged_in_place += lineup->slots[*index].role == ROLE_JUDGED &&
					    lineup->slots[*index].standing == STANDING_IN_PLACE;
	checker->looks_ordered = 2 * checker->judged_in_place > checker->judged &&
				 region_is_where_linkers_put_it(checker);
	const struct function *last = function_at(checker, lineup->end - 1);
	result->start = function_at(checker, lineup->first)->address;
	result->end = last->address + last->size;
	result->unlisted_bytes = lineup->foreign_bytes;
	return OF_OK;
}

static enum problem_kind explain_misplaced(const struct checker *checker,
					   const struct resolved_entry *entry,
					   enum standing standing, enum mobility mobility)
{
	bool is_lld = checker->linker == LINKER_LLD;
	if (mobility == MOBILITY_SHARED || mobility == MOBILITY_INITIALISER ||
	    (mobility == MOBILITY_BY_SYMBOL && !is_lld))
		return PROBLEM_SHARED_SECTION;
	if (entry->outcome != MATCH_EXACT && !checker->options.order_was_applied &&
	    standing == STANDING_OUTSIDE)
		return PROBLEM_RENAMED;
	if (!checker->looks_ordered)
		return mobility == MOBILITY_UNKNOWN ? PROBLEM_UNORDERED : PROBLEM_IGNORED;
	if (standing == STANDING_OUTSIDE)
		return mobility == MOBILITY_UNKNOWN ? PROBLEM_LEFT_BEHIND : PROBLEM_IGNORED;
	if (standing == STANDING_AFTER_GAP)
		return PROBLEM_GAP;
	return standing == STANDING_EARLY && is_lld && mobility == MOBILITY_UNKNOWN
		       ? PROBLEM_DRAGGED
		       : PROBLEM_OUT_OF_ORDER;
}

static enum problem_kind explain_missing(const struct checker *checker,
					 const struct resolved_entry *entry)
{
	const struct link_map *map = checker->options.map;
	if (map && id_table_find_text(&map->discarded, entry->name) != NO_INDEX)
		return PROBLEM_DISCARDED;
	return entry->outcome == MATCH_AMBIGUOUS ? PROBLEM_AMBIGUOUS : PROBLEM_GONE;
}

static enum of_status add_problem(struct check_result *result, const struct resolved_entry *entry,
				  struct check_problem problem, struct of_error *err)
{
	problem.name = entry->name;
	problem.line = entry->line;
	enum problem_class class = problem_descriptions[problem.kind].class;
	result->misplaced += class == CLASS_MISPLACED;
	result->missing += class == CLASS_MISSING;
	result->immovable += class == CLASS_IMMOVABLE;
	result->kind_counts[problem.kind]++;
	return ARRAY_PUSH(result->problems, problem, err);
}

static enum of_status list_problems_of(const struct checker *checker,
				       const struct resolved_entry *entry,
				       struct check_result *result, struct of_error *err)
{
	const struct lineup *lineup = &checker->lineup;
	const uint32_t *functions = functions_of(checker, entry);
	size_t in_place = 0;
	for (uint32_t i = 0; i < entry->count; i++)
		in_place += lineup->slots[functions[i]].standing == STANDING_IN_PLACE;
	result->placed += in_place;
	for (uint32_t i = 0; i < entry->count; i++) {
		enum standing standing = lineup->slots[functions[i]].standing;
		if (standing == STANDING_IN_PLACE)
			continue;
		const struct function *function = function_at(checker, functions[i]);
		struct origin origin = checker_find_origin(checker, function);
		struct check_problem problem = {.kind = checker_find_excuse(checker, function),
						.function = function,
						.origin = origin.section};
		if (!origin.section && lineup->slots[functions[i]].is_between_namesakes &&
		    checker->looks_ordered)
			origin.mobility = MOBILITY_SHARED;
		bool has_namesake_in_place = standing == STANDING_OUTSIDE && in_place;
		if (problem.kind == NO_PROBLEM)
			problem.kind = has_namesake_in_place && checker->looks_ordered
					       ? PROBLEM_NAMESAKE
					       : explain_misplaced(checker, entry, standing,
								   origin.mobility);
		TRY(add_problem(result, entry, problem, err));
	}
	return OF_OK;
}

static bool is_missing(const struct resolved_entry *entry)
{
	return entry->function == NO_INDEX;
}

static enum of_status list_problems(const struct checker *checker, struct check_result *result,
				    struct of_error *err)
{
	ARRAY_EACH (entry, checker->resolved->entries) {
		if (is_missing(entry)) {
			struct check_problem problem = {.kind = explain_missing(checker, entry)};
			TRY(add_problem(result, entry, problem, err));
			continue;
		}
		result->repaired += entry->outcome != MATCH_EXACT;
		TRY(list_problems_of(checker, entry, result, err));
	}
	result->listed = checker->resolved->functions.count + result->missing;
	return OF_OK;
}

static bool misplaced_are_allowed(const struct checker *checker, const struct check_result *result)
{
	double limit = checker->options.limits.max_misplaced;
	if (limit >= 0)
		return 100.0 * result->misplaced <= limit * checker->judged;
	if (!result->misplaced)
		return true;
	if (!checker->looks_ordered || result->kind_counts[PROBLEM_OUT_OF_ORDER])
		return false;
	/* A gap is one miss however wide it is. A listed `.text.startup` may be what fills it. */
	if (!checker->options.order_was_applied && !checker->resolved->shared_sections.count &&
	    100.0 * (result->unlisted_bytes - checker->lineup.bytes_between_namesakes) >
		    (double)FEW_PERCENT * (result->end - result->start))
		return false;
	if (100 * result->misplaced <= FEW_PERCENT * checker->judged)
		return true;
	return !result->kind_counts[PROBLEM_DRAGGED] && result->misplaced <= FEW_FUNCTIONS &&
	       FEW_FUNCTIONS * result->misplaced <= checker->judged_in_place;
}

static enum check_verdict find_verdict(const struct checker *checker,
				       const struct check_result *result)
{
	if (!checker->judged)
		return CHECK_NOTHING_MATCHES;
	if (100.0 * result->missing > result->max_missing * result->names)
		return CHECK_TOO_MANY_MISSING;
	return misplaced_are_allowed(checker, result) ? CHECK_PASSED : CHECK_NOT_ORDERED;
}

static enum of_status give_verdict(const struct checker *checker, struct check_result *result,
				   struct of_error *err)
{
	TRY(list_problems(checker, result, err));
	result->verdict = find_verdict(checker, result);
	return OF_OK;
}

/* Constructors built without -ffunction-sections move as one. This can only make a check pass. */
static enum of_status retry_without_constructors(struct checker *checker,
						 struct check_result *result, struct of_error *err)
{
	TRY(ALLOCATE(checker->grouped_constructors, checker->binary->functions.count, err));
	find_grouped_constructors(checker->binary, checker->grouped_constructors);
	SCOPED(check_result)
	struct check_result second = {.order_path = result->order_path,
				      .binary_path = result->binary_path,
				      .names = result->names,
				      .max_missing = result->max_missing};
	TRY(judge_lineup(checker, &second, err));
	TRY(give_verdict(checker, &second, err));
	if (second.verdict == CHECK_PASSED && checker->looks_ordered) {
		struct check_result first = *result;
		*result = second;
		second = first;
	}
	return OF_OK;
}

enum of_status check_order(const struct resolved_order *resolved,
			   const struct check_options *options, struct check_result *result,
			   struct of_error *err)
{
	const struct binary *binary = resolved->binary;
	SCOPED(checker)
	struct checker checker = {
		.resolved = resolved,
		.binary = binary,
		.options =
			options ? *options : (struct check_options){.limits = CHECK_DEFAULT_LIMITS},
		.linker = options && options->map ? options->map->linker : linker_of_binary(binary),
		.libraries_address =
			options && options->map ? NO_ADDRESS : static_libraries_address(binary),
	};
	checker.libraries_have_moved =
		checker.linker == LINKER_LLD && static_libraries_have_moved(binary);
	result->order_path = resolved->order->path;
	result->binary_path = binary->path;
	result->names = resolved->entries.count;
	result->max_missing = checker.options.limits.max_missing;

	checker.main_section = checker_find_main_section(&checker);
	TRY(judge_lineup(&checker, result, err));
	/* A guess must not excuse a binary that shows no sign of an order. */
	if (!checker.looks_ordered && checker.libraries_address != NO_ADDRESS) {
		checker.libraries_address = NO_ADDRESS;
		TRY(judge_lineup(&checker, result, err));
	}
	TRY(give_verdict(&checker, result, err));
	bool is_near_miss = result->verdict == CHECK_NOT_ORDERED &&
			    2 * checker.judged_in_place >= checker.judged;
	return is_near_miss && binary->elf ? retry_without_constructors(&checker, result, err)
					   : OF_OK;
}

void check_result_deinit(struct check_result *result)
{
	free(result->problems.items);
}
