/* The steps of diff_compare(). */
#ifndef ANALYSIS_DIFF_STEPS_H
#define ANALYSIS_DIFF_STEPS_H

#include "analysis/diff/diff.h"

/* Which name of the other file each name is, by position; NO_INDEX for none. */
struct pairing {
	const struct diff_options *options;
	const struct listed_names *old_names, *new_names;
	uint32_t *new_of_old, *old_of_new;
	uint8_t *rules; /* by new position: an enum match_rule */
};

/* Pairs the names that are left over, where one is the other renamed. */
enum of_status diff_pair_renamed(struct pairing *pairing, struct of_error *err);

/* Fills in the moves and the distance. */
enum of_status diff_measure_ranks(const struct pairing *pairing, struct diff_result *result,
				  struct of_error *err);

/* Fills in sizes, bytes and the size changes, given a binary. */
enum of_status diff_measure_sizes(const struct pairing *pairing, struct diff_result *result,
				  struct of_error *err);

/* Fills in the pages, given the new binary. */
enum of_status diff_measure_pages(const struct order *old_order, const struct order *new_order,
				  const struct diff_options *options, struct diff_pages *pages,
				  struct of_error *err);

static inline struct diff_pair pairing_describe(const struct pairing *pairing,
						uint32_t new_position)
{
	uint32_t old_position = pairing->old_of_new[new_position];
	return (struct diff_pair){.old_name = pairing->old_names->list.items[old_position].name,
				  .new_name = pairing->new_names->list.items[new_position].name,
				  .old_position = old_position,
				  .new_position = new_position,
				  .rule = pairing->rules[new_position]};
}

enum of_status diff_compare_data(const struct order *old_order, const struct order *new_order,
				 struct diff_data *data, struct of_error *err);

#endif
