#include "order/earlier_order.h"

#include <stdlib.h>
#include <sys/param.h>

/* Source order gives short stretches of either kind by chance. */
#define SHORTEST_SEQUENCE 8
#define SHORTEST_CLUSTER 32

struct movable {
	uint32_t rank; /* in the order of first call, from 1; 0 if it does not run */
	bool is_listed;
};

struct survey {
	ARRAY(struct movable) functions; /* by address */
	size_t running;
};

struct stretch {
	size_t first, end;
};

static void survey_deinit(struct survey *survey)
{
	free(survey->functions.items);
}

static enum of_status survey_init(struct survey *survey, const struct sections *sections,
				  const index_array *running, const index_array *order,
				  struct of_error *err)
{
	const struct binary *binary = sections->binary;
	AUTO_FREE uint32_t *ranks = NULL;
	AUTO_FREE bool *is_listed = NULL;
	TRY(ALLOCATE(ranks, binary->functions.count, err));
	TRY(ALLOCATE(is_listed, sections->list.count, err));
	for (size_t i = running->count; i > 0; i--)
		ranks[running->items[i - 1]] = i;
	ARRAY_EACH (function, *order)
		is_listed[sections->section_of[*function]] = true;
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		if (binary->functions.items[i].kind != CODE_FUNCTION ||
		    section_of(sections, i)->is_toolchain ||
		    !sections_can_move(sections, i, sections->linker->moves_by_symbol))
			continue;
		struct movable function = {ranks[i], is_listed[sections->section_of[i]]};
		TRY(ARRAY_PUSH(survey->functions, function, err));
		survey->running += function.rank != 0;
	}
	return OF_OK;
}

/* Each test is of a function and the one before it. */
static bool both_run(const struct movable *function)
{
	return function[-1].rank && function->rank;
}

static bool run_in_turn(const struct movable *function)
{
	return both_run(function) && function[-1].rank < function->rank;
}

/* The stretch in which the neighbours that pass @test most outweigh twice those that fail. */
static struct stretch best_stretch(const struct survey *survey,
				   bool (*test)(const struct movable *))
{
	struct stretch best = {0};
	int64_t score = 0, best_score = 0;
	for (size_t i = 1, first = 0; i < survey->functions.count; i++) {
		score += test(&survey->functions.items[i]) ? 1 : -2;
		if (score <= 0) {
			score = 0;
			first = i;
		} else if (score > best_score) {
			best_score = score;
			best = (struct stretch){first, i + 1};
		}
	}
	return best;
}

static size_t count_unlisted(const struct survey *survey, struct stretch stretch,
			     size_t least_length)
{
	if (stretch.end - stretch.first < least_length)
		return 0;
	size_t count = 0;
	for (size_t i = stretch.first; i < stretch.end; i++)
		count += survey->functions.items[i].rank && !survey->functions.items[i].is_listed;
	return count;
}

/* A quarter of what runs lies in the order in which it runs. */
static size_t unlisted_in_sequence(const struct survey *survey)
{
	return count_unlisted(survey, best_stretch(survey, run_in_turn),
			      MAX(survey->running / 4, MIN(survey->running, SHORTEST_SEQUENCE)));
}

/* Most functions do not run, and yet three quarters of those that do lie together. */
static size_t unlisted_in_cluster(const struct survey *survey)
{
	if (2 * survey->running > survey->functions.count)
		return 0;
	return count_unlisted(survey, best_stretch(survey, both_run),
			      MAX(survey->running / 4 * 3, SHORTEST_CLUSTER));
}

enum of_status earlier_order_flatters(const struct sections *sections, const index_array *running,
				      const index_array *order, enum flattery *out,
				      struct of_error *err)
{
	SCOPED(survey) struct survey survey = {0};
	TRY(survey_init(&survey, sections, running, order, err));
	size_t in_sequence = unlisted_in_sequence(&survey);
	size_t in_cluster = unlisted_in_cluster(&survey);
	*out = in_sequence >= SHORTEST_SEQUENCE || in_cluster >= SHORTEST_CLUSTER ? FLATTERS_MANY
	       : in_sequence || in_cluster					  ? FLATTERS_A_FEW
										  : FLATTERS_NONE;
	return OF_OK;
}
