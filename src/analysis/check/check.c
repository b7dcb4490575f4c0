/*
 * demands.c says what the order asks of each function, region.c finds where they are, and this file
 * names each miss and gives the verdict.
 *
 * The binary is judged on known facts alone. If that finds a miss, it is judged again with the
 * guesses of the table of input sections, to explain the miss. A pass that only this second
 * judgement gives is unproven.
 */
#include "analysis/check/check.h"

#include <elf.h>
#include <stdlib.h>

#include "analysis/check/demands.h"

/* "A few": this share of a long list; of a short one, up to three, and one for three in place. */
#define FEW_PERCENT 5
#define FEW_FUNCTIONS 3

struct judgement {
	struct demands demands;
	struct region region;
	struct check_result *result;
	size_t judged, judged_in_place; /* of the functions with no excuse */
	bool is_mostly_in_place, looks_ordered;
	size_t free_misplaced; /* misplaced functions that are not known to be unable to move */
};

static void judgement_deinit(struct judgement *judgement)
{
	free(judgement->region.places);
}

/* Whether only code that may be there lies between the region and one end of its output section. */
static bool reaches_edge(const struct judgement *judgement, uint32_t index, int step)
{
	const struct binary *binary = judgement->region.binary;
	for (; index < binary->functions.count &&
	       section_holds(judgement->demands.output, &binary->functions.items[index]);
	     index += step) {
		const struct input_section *section =
			section_of(judgement->demands.sections, index);
		if (region_is_stranger(&judgement->region, index) ||
		    (section->is_toolchain && !section->is_known &&
		     !place_is_listed(&judgement->region.places[index])))
			return false;
	}
	return true;
}

/* Without an order, the start-up objects come first, and one of them has a constructor. */
static bool is_behind_start_files(const struct judgement *judgement)
{
	const struct sections *sections = judgement->demands.sections;
	for (uint32_t i = 0; i < judgement->region.first; i++)
		if (sections->is_constructor[i] && section_of(sections, i)->is_toolchain &&
		    section_of(sections, i)->kind != SECTION_INITIALISERS &&
		    !place_is_listed(&judgement->region.places[i]))
			return true;
	return false;
}

/*
 * Source order often agrees with call order for a while. A region that a linker made is also where
 * that linker puts one. What lies ahead of it may be pinned by a script, but that is a guess.
 */
static bool is_where_linkers_put_it(const struct judgement *judgement)
{
	const struct linker *linker = judgement->demands.sections->linker;
	unsigned machine = judgement->region.binary->machine;
	if (reaches_edge(judgement, judgement->region.first, -1) ||
	    (linker->may_put_order_last && reaches_edge(judgement, judgement->region.end, 1)))
		return true;
	return judgement->demands.trusts_guesses &&
	       (!is_behind_start_files(judgement) ||
		(linker->may_put_order_midway && machine != EM_X86_64 && machine != EM_386));
}

static enum of_status find_region(struct judgement *judgement, struct of_error *err)
{
	struct region *region = &judgement->region;
	const index_array *listed = &judgement->demands.resolved->functions;
	TRY(ALLOCATE(region->places, region->binary->functions.count, err));
	TRY(demands_assign(&judgement->demands, region->places, err));
	ARRAY_EACH (index, *listed)
		judgement->judged += region->places[*index].demand == MUST_BE_IN_PLACE;
	if (!judgement->judged)
		return OF_OK;

	TRY(region_find(region, err));
	ARRAY_EACH (index, *listed)
		judgement->judged_in_place += region->places[*index].demand == MUST_BE_IN_PLACE &&
					      region->places[*index].position == POSITION_IN_PLACE;
	judgement->is_mostly_in_place = 2 * judgement->judged_in_place > judgement->judged;
	judgement->looks_ordered =
		judgement->is_mostly_in_place && is_where_linkers_put_it(judgement);
	const struct function *functions = region->binary->functions.items;
	judgement->result->start = functions[region->first].address;
	judgement->result->end =
		functions[region->end - 1].address + functions[region->end - 1].size;
	judgement->result->unlisted_bytes = region->gap_bytes;
	return OF_OK;
}

/* The cause of a miss, if the function's section is known to be it. */
static enum problem_kind blame_section(const struct sections *sections, uint32_t function)
{
	const struct input_section *section = section_of(sections, function);
	if (section->kind == SECTION_GO)
		return PROBLEM_GO;
	if (section->kind == SECTION_LARGE_MODEL)
		return PROBLEM_LARGE_MODEL;
	bool is_stuck = section->kind == SECTION_INITIALISERS ||
			!sections_can_move(sections, function, sections->linker->moves_by_symbol);
	return section->is_known && is_stuck ? PROBLEM_SHARED_SECTION : NO_EXCUSE;
}

static void explain_misplaced(const struct judgement *judgement, const struct resolved_entry *entry,
			      uint32_t function, struct check_problem *problem)
{
	const struct sections *sections = judgement->demands.sections;
	const struct place *place = &judgement->region.places[function];
	bool is_free = section_of(sections, function)->is_known;
	bool may_be_dragged = judgement->demands.trusts_guesses && judgement->looks_ordered &&
			      !is_free && sections->linker->moves_by_symbol;
	problem->kind = blame_section(sections, function);
	if (problem->kind != NO_EXCUSE)
		return;
	if (may_be_dragged && (place->may_share_section || place->position == POSITION_EARLY)) {
		problem->kind = place->may_share_section ? PROBLEM_SHARED_SECTION : PROBLEM_DRAGGED;
		problem->is_guess = true;
	} else if (entry->outcome != MATCH_EXACT && place->position == POSITION_OUTSIDE) {
		problem->kind = PROBLEM_RENAMED;
	} else if (!judgement->looks_ordered) {
		problem->kind = is_free ? PROBLEM_IGNORED : PROBLEM_UNORDERED;
	} else if (place->position == POSITION_OUTSIDE) {
		problem->kind = is_free ? PROBLEM_IGNORED : PROBLEM_LEFT_BEHIND;
	} else {
		problem->kind =
			place->position == POSITION_AFTER_GAP ? PROBLEM_GAP : PROBLEM_OUT_OF_ORDER;
	}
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

/* @placed is a function that the same entry means and that is in place, or NO_INDEX. */
static struct check_problem describe_miss(struct judgement *judgement,
					  const struct resolved_entry *entry, uint32_t index,
					  uint32_t placed)
{
	const struct region *region = &judgement->region;
	const struct sections *sections = judgement->demands.sections;
	struct excuse excuse = demands_find_excuse(&judgement->demands, index);
	struct check_problem problem = {.kind = excuse.kind,
					.is_guess = excuse.is_guess,
					.function = &region->binary->functions.items[index],
					.origin = section_of(sections, index)->origin};
	bool loses_excuse =
		(excuse.only_in_region &&
		 (index < region->wide_first || index >= region->wide_end)) ||
		(excuse.kind == PROBLEM_OTHER_SECTION &&
		 demands_break_order_elsewhere(&judgement->demands, region->places, index));
	if (loses_excuse && judgement->judged)
		judgement->judged++;
	if (excuse.kind != NO_EXCUSE && !loses_excuse)
		return problem;
	if (placed != NO_INDEX && judgement->looks_ordered &&
	    region->places[index].position == POSITION_OUTSIDE) {
		excuse = demands_excuse_namesake(&judgement->demands, entry, index, placed);
		problem.kind = excuse.kind;
		problem.is_guess = excuse.is_guess;
		judgement->result->guesses_names |=
			excuse.is_guess && entry->outcome != MATCH_EXACT;
		if (excuse.kind != NO_EXCUSE)
			return problem;
	}
	problem.is_guess = false;
	explain_misplaced(judgement, entry, index, &problem);
	judgement->free_misplaced += blame_section(sections, index) == NO_EXCUSE;
	return problem;
}

static enum of_status list_problems_of(struct judgement *judgement,
				       const struct resolved_entry *entry, struct of_error *err)
{
	const uint32_t *functions = judgement->demands.resolved->functions.items;
	const struct place *places = judgement->region.places;
	uint32_t placed = NO_INDEX;
	for (uint32_t i = entry->first; i < entry->first + entry->count; i++) {
		if (places[functions[i]].position != POSITION_IN_PLACE)
			continue;
		judgement->result->placed++;
		placed = placed == NO_INDEX ? functions[i] : placed;
	}
	for (uint32_t i = entry->first; i < entry->first + entry->count; i++)
		if (places[functions[i]].position != POSITION_IN_PLACE)
			TRY(add_problem(judgement->result, entry,
					describe_miss(judgement, entry, functions[i], placed),
					err));
	return OF_OK;
}

static enum problem_kind explain_missing(const struct link_map *map,
					 const struct resolved_entry *entry)
{
	if (map && id_table_find_text(&map->discarded, entry->name) != NO_INDEX)
		return PROBLEM_DISCARDED;
	return entry->outcome == MATCH_AMBIGUOUS ? PROBLEM_AMBIGUOUS : PROBLEM_GONE;
}

static enum of_status list_problems(struct judgement *judgement, struct of_error *err)
{
	const struct resolved_order *resolved = judgement->demands.resolved;
	struct check_result *result = judgement->result;
	ARRAY_EACH (entry, resolved->entries) {
		if (entry->function != NO_INDEX) {
			result->repaired += entry->outcome != MATCH_EXACT;
			TRY(list_problems_of(judgement, entry, err));
			continue;
		}
		struct check_problem problem = {
			.kind = explain_missing(judgement->demands.sections->map, entry)};
		TRY(add_problem(result, entry, problem, err));
	}
	result->listed = resolved->functions.count + result->missing;
	return OF_OK;
}

static bool only_a_few_are_misplaced(const struct judgement *judgement)
{
	const struct check_result *result = judgement->result;
	if (!result->misplaced)
		return true;
	if (!(judgement->free_misplaced ? judgement->looks_ordered
					: judgement->is_mostly_in_place) ||
	    result->kind_counts[PROBLEM_OUT_OF_ORDER])
		return false;
	/* A gap is one miss however wide it is. A listed `.text.startup` may be what fills it. */
	bool may_be_filled = judgement->demands.trusts_guesses &&
			     judgement->demands.resolved->shared_sections.count;
	if (!may_be_filled &&
	    100.0 * result->unlisted_bytes > (double)FEW_PERCENT * (result->end - result->start))
		return false;
	if (100 * result->misplaced <= FEW_PERCENT * judgement->judged)
		return true;
	return !result->kind_counts[PROBLEM_DRAGGED] && result->misplaced <= FEW_FUNCTIONS &&
	       FEW_FUNCTIONS * result->misplaced <= judgement->judged_in_place;
}

static enum check_verdict find_verdict(const struct judgement *judgement)
{
	const struct check_result *result = judgement->result;
	const struct check_limits *limits = &result->limits;
	if (!judgement->judged)
		return CHECK_NOTHING_MATCHES;
	if (decay_check_names(&result->decay, limits->max_missing, NULL) != OF_OK ||
	    decay_check_bytes(&result->decay, limits->max_missing_bytes, NULL) != OF_OK)
		return CHECK_TOO_MUCH_MISSING;
	bool is_ordered =
		limits->max_misplaced >= 0
			? 100.0 * result->misplaced <= limits->max_misplaced * judgement->judged
			: only_a_few_are_misplaced(judgement);
	return is_ordered ? CHECK_PASSED : CHECK_NOT_ORDERED;
}

/* Replaces the problems and the verdict of @result. */
static enum of_status judge(const struct resolved_order *resolved, bool trusts_guesses,
			    struct check_result *result, bool *looks_ordered, struct of_error *err)
{
	free(result->problems.items);
	*result = (struct check_result){
		.limits = result->limits, .decay = result->decay, .sections = result->sections};
	SCOPED(judgement)
	struct judgement judgement = {
		.demands = {resolved, &result->sections, trusts_guesses, NULL},
		.region.binary = resolved->binary,
		.result = result};
	TRY(find_region(&judgement, err));
	TRY(list_problems(&judgement, err));
	result->verdict = find_verdict(&judgement);
	*looks_ordered = judgement.looks_ordered;
	return OF_OK;
}

static enum of_status judge_on_evidence(const struct resolved_order *resolved,
					const struct section_evidence *evidence,
					struct check_result *result, struct of_error *err)
{
	sections_deinit(&result->sections);
	result->sections = (struct sections){0};
	TRY(sections_init(&result->sections, resolved->binary, evidence, err));
	return judge(resolved, false, result, &(bool){0}, err);
}

/* Guesses explain nothing in a binary that shows no sign of an order, and never undo a pass. */
static enum of_status explain_by_guesses(const struct resolved_order *resolved,
					 struct check_result *result, struct of_error *err)
{
	enum check_verdict known = result->verdict;
	bool looks_ordered;
	TRY(judge(resolved, true, result, &looks_ordered, err));
	if (!looks_ordered || (known == CHECK_PASSED && result->verdict != CHECK_PASSED))
		return judge(resolved, false, result, &looks_ordered, err);
	result->is_unproven = known != CHECK_PASSED && result->verdict == CHECK_PASSED;
	if (result->is_unproven && result->limits.max_misplaced >= 0)
		result->verdict = CHECK_UNPROVEN;
	return OF_OK;
}

/* Only in an ordered binary is there a region for the cold parts to stay out of. */
static enum of_status judge_split(const struct block_list *blocks, const struct binary *binary,
				  struct check_result *result, struct of_error *err)
{
	uint64_t end = result->verdict == CHECK_PASSED ? result->end : 0;
	TRY(split_check_run(&result->split, blocks, binary, result->start, end, err));
	if (result->split.problems.count)
		result->verdict = CHECK_NOT_SPLIT;
	return OF_OK;
}

enum of_status check_order(const struct resolved_order *resolved,
			   const struct check_options *options, struct check_result *result,
			   struct of_error *err)
{
	result->limits = options->limits;
	TRY(decay_measure(resolved, options->old_binary, &result->decay, err));
	struct section_evidence evidence = {.map = options->map,
					    .map_binary = options->map_binary,
					    .objects = options->objects};
	TRY(judge_on_evidence(resolved, &evidence, result, err));
	/* This evidence is slow to read, and only a miss needs it. */
	if (result->misplaced && !options->map) {
		evidence.reads_debug_information = evidence.reads_rare_libraries = true;
		TRY(judge_on_evidence(resolved, &evidence, result, err));
	}
	if (result->misplaced)
		TRY(explain_by_guesses(resolved, result, err));
	TRY(data_check_init(&result->data, resolved, options->map_binary ? NULL : options->map,
			    err));
	if (result->verdict == CHECK_PASSED && check_status_of_data(result, NULL) != OF_OK)
		result->verdict = CHECK_DATA_FAILS;
	return options->blocks ? judge_split(options->blocks, resolved->binary, result, err)
			       : OF_OK;
}

void check_result_deinit(struct check_result *result)
{
	free(result->problems.items);
	sections_deinit(&result->sections);
	data_check_deinit(&result->data);
	split_check_deinit(&result->split);
}
