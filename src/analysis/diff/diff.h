/* Two order files compared, name by name. */
#ifndef ANALYSIS_DIFF_DIFF_H
#define ANALYSIS_DIFF_DIFF_H

#include "names/lookup/match.h"
#include "order/listed_names.h"

struct diff_options {
	const struct binary *old_binary, *new_binary; /* either may be NULL */
	uint64_t page_size;			      /* 0 means the default */
	/* For the pages, if the new binary is ordered: one that may be its unordered link; or NULL.
	 */
	const struct binary *other_link;
};

/* Positions count a file's distinct names from 0. A size is 0 if it is not known. */
struct diff_name {
	const char *name;
	uint32_t position;
	uint64_t size;
};

struct diff_pair {
	const char *old_name, *new_name;
	uint32_t old_position, new_position;
	uint64_t old_size, new_size;
	enum match_rule rule; /* RULE_NONE if the name is the same */
};

typedef ARRAY(struct diff_name) diff_name_array;
typedef ARRAY(struct diff_pair) diff_pair_array;

struct diff_side {
	const char *path;
	const struct binary *binary; /* its own; failing that, the other's; or NULL */
	struct listed_names names;
	uint64_t bytes;	     /* of the functions that it names */
	uint64_t only_bytes; /* of those that were removed, or added */
};

/* For the old file, if the new binary is already ordered and no unordered link of it is at hand. */
#define PAGES_NOT_KNOWN UINT64_MAX

/* Pages of the new binary that the functions of the new file lie in, after a link with... */
struct diff_pages {
	uint64_t page_size; /* 0 if there is no new binary */
	uint64_t floor;
	uint64_t with_new;
	uint64_t with_old;	   /* given to the linker as it is */
	uint64_t with_old_patched; /* with its names repaired, as `link` does */
};

static inline bool diff_pages_are_known(const struct diff_pages *pages)
{
	return pages->with_old != PAGES_NOT_KNOWN && pages->with_old_patched != PAGES_NOT_KNOWN;
}
/* Of data lines, which count in none of the other figures. */
struct diff_data {
	size_t old_names, new_names;
	diff_name_array added, removed;
};

struct diff_result {
	struct diff_side old, new;
	size_t common; /* names that both files have */
	diff_name_array added, removed;
	diff_pair_array renamed; /* these are neither added, removed nor common */
	diff_pair_array moved;	 /* the fewest whose removal leaves the rest in the same order */
	diff_pair_array resized; /* the greatest change first; needs both binaries */

	/* Of the common names, numbered among themselves in each file: */
	uint64_t rank_difference; /* the sum of the differences */
	uint64_t inverted_pairs;
	double distance; /* that sum over the square of their count: 0 to 0.5 */

	double churn; /* percent */
	struct diff_pages pages;
	struct diff_data data;
};

/* Fills in a zeroed @result, which borrows from the orders and the binaries. */
enum of_status diff_compare(const struct order *old_order, const struct order *new_order,
			    const struct diff_options *options, struct diff_result *result,
			    struct of_error *err);
void diff_result_deinit(struct diff_result *result);

/* What the churn is a share of. */
size_t diff_names_in_either(const struct diff_result *result);
/* Fails with OF_E_CHECK if the churn is above @max_percent. */
enum of_status diff_check_churn(const struct diff_result *result, double max_percent,
				struct of_error *err);

#endif
