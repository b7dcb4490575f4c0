/*
 * Groups the functions by the set of runs that call them, and chains the groups by similarity. A
 * run then uses all of a group or none, and wastes space only where two groups meet.
 */
#include <stdlib.h>

#include "order/algorithms/algorithm.h"
#include "order/algorithms/chain.h"

/* A list of groups that each run in turn splits into the part that it calls and the rest. */
struct group {
	uint32_t previous, next;
	uint32_t size;
	uint32_t called;      /* how many of its items the current run calls */
	uint32_t called_part; /* the group that those move to */
	bool is_odd;	      /* it is called by an odd number of the runs so far */
};

struct grouping {
	struct group *groups; /* the first is the head of the circular list */
	uint32_t count;
	uint32_t *group_of; /* by item */
};

static void grouping_deinit(struct grouping *grouping)
{
	free(grouping->groups);
	free(grouping->group_of);
}

/* The side alternates as in a Gray code, so that neighbours differ in few runs from the start. */
static uint32_t split_off(struct grouping *grouping, uint32_t from)
{
	struct group *groups = grouping->groups;
	uint32_t added = grouping->count++;
	uint32_t previous = groups[from].is_odd ? from : groups[from].previous;
	groups[added] = (struct group){.previous = previous,
				       .next = groups[previous].next,
				       .size = groups[from].called,
				       .is_odd = !groups[from].is_odd};
	groups[groups[previous].next].previous = added;
	groups[previous].next = added;
	groups[from].size -= groups[from].called;
	return added;
}

static void split_by_run(struct grouping *grouping, const struct training_run *run)
{
	ARRAY_EACH (item, run->items)
		grouping->groups[grouping->group_of[*item]].called++;
	ARRAY_EACH (item, run->items) {
		uint32_t index = grouping->group_of[*item];
		struct group *group = &grouping->groups[index];
		if (group->called == group->size) {
			group->called_part = index;
			group->is_odd = !group->is_odd;
		} else if (group->called) {
			group->called_part = split_off(grouping, index);
		}
		group->called = 0;
		grouping->group_of[*item] = group->called_part;
	}
}

static enum of_status find_groups(struct grouping *grouping, const struct training *training,
				  struct of_error *err)
{
	TRY(ALLOCATE(grouping->groups, training->items.count + 1, err));
	TRY(ALLOCATE(grouping->group_of, training->items.count, err));
	grouping->groups[0] = (struct group){.previous = 1, .next = 1};
	grouping->groups[1].size = training->items.count;
	grouping->count = 2;
	for (size_t item = 0; item < training->items.count; item++)
		grouping->group_of[item] = 1;
	ARRAY_EACH (run, training->runs)
		split_by_run(grouping, run);
	return OF_OK;
}

static enum of_status arrange(const struct algorithm_input *input, uint32_t *sequence,
			      struct of_error *err)
{
	const struct training *training = input->training;
	SCOPED(grouping) struct grouping grouping = {0};
	TRY(find_groups(&grouping, training, err));

	AUTO_FREE struct index_span *clusters = NULL;
	AUTO_FREE uint32_t *free_place = NULL; /* by group */
	TRY(ALLOCATE(clusters, grouping.count, err));
	TRY(ALLOCATE(free_place, grouping.count, err));
	uint32_t cluster_count = 0, place = 0;
	for (uint32_t i = grouping.groups[0].next; i != 0; i = grouping.groups[i].next) {
		clusters[cluster_count++] = (struct index_span){place, grouping.groups[i].size};
		free_place[i] = place;
		place += grouping.groups[i].size;
	}

	AUTO_FREE uint32_t *by_lateness = NULL;
	TRY(ALLOCATE(by_lateness, training->items.count, err));
	TRY(training_by_lateness(training, by_lateness, err));
	for (size_t i = 0; i < training->items.count; i++)
		sequence[free_place[grouping.group_of[by_lateness[i]]]++] = by_lateness[i];
	return chain_clusters(training, clusters, cluster_count, 0, sequence, err);
}

const struct algorithm grouped_algorithm = {.arrange = arrange};
