/* Whether a binary's functions are split as a block list says. Its own block map is the proof. */
#ifndef ANALYSIS_CHECK_SPLIT_H
#define ANALYSIS_CHECK_SPLIT_H

#include "order/blocks/split.h"

struct split_description {
	const char *key; /* for programs */
	const char *cause, *way_out;
};

/* By state, up to SPLIT_DONE. */
extern const struct split_description split_descriptions[SPLIT_DONE];

struct split_problem {
	const struct block_entry *entry;
	enum split_state state;
};

/* It borrows from the list. */
struct split_check {
	const struct block_list *list; /* NULL if there was none to check */
	size_t listed;		       /* functions */
	size_t state_counts[SPLIT_STATE_COUNT];
	size_t split;			/* those that are done, and have a cold part */
	uint64_t hot_bytes, cold_bytes; /* of those that are done */
	ARRAY(struct split_problem) problems;
};

/* Fills in a zeroed @check. No cold part may start between @start and @end. */
enum of_status split_check_run(struct split_check *check, const struct block_list *list,
			       const struct binary *binary, uint64_t start, uint64_t end,
			       struct of_error *err);
void split_check_deinit(struct split_check *check);

/* OF_OK if there is no problem; otherwise OF_E_CHECK, with the main cause and the way out. */
enum of_status split_check_status(const struct split_check *check, const char *binary_path,
				  struct of_error *err);

#endif
