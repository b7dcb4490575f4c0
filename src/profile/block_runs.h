/*
 * The basic blocks that ran, as indexes of one binary's block map. A trace's blocks are found by
 * their function and their id, so they apply to a relinked binary too.
 */
#ifndef PROFILE_BLOCK_RUNS_H
#define PROFILE_BLOCK_RUNS_H

#include "binary/block_map.h"
#include "profile/module_profile.h"

struct block_run {
	index_array blocks; /* rising; none is empty. There are none if they were not recorded */
	index_array whole;  /* the functions that ran, and of whose blocks nothing is known */
};

struct block_runs {
	struct block_map map;
	ARRAY(struct block_run) runs; /* one for each run of the view */
	size_t misfits;		      /* how often a function's blocks were not the binary's */
	const char *first_misfit;
};

/* How alike a recorded block and the binary's must be. */
enum block_fit {
	BLOCKS_SAME,	     /* as in any link of the same code with the same block list */
	BLOCKS_MAY_BE_SPLIT, /* the jumps at its end may differ */
};

/* Whether any run has blocks of a module that @chosen has a flag for; of any, if that is NULL. */
bool block_runs_exist(const struct profile *profile, const bool *chosen);

/* Fills in a zeroed @runs for @view, which is of @profile. The binary need not have a map. */
enum of_status block_runs_init(struct block_runs *runs, const struct profile *profile,
			       const struct module_profile *view, enum block_fit fit,
			       struct of_error *err);
void block_runs_deinit(struct block_runs *runs);

#endif
