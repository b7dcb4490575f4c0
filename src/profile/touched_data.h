/* The read-only data that each run touched in one binary, as far as it is the recorded build. */
#ifndef PROFILE_TOUCHED_DATA_H
#define PROFILE_TOUCHED_DATA_H

#include "profile/profile.h"

struct data_stretch {
	uint64_t start, end;
};

struct run_data {
	bool was_watched;		      /* in this very build */
	ARRAY(struct data_stretch) stretches; /* rising, apart, and within the section */
};

struct touched_data {
	ARRAY(struct run_data) runs; /* one for each run of the profile */
	size_t watched_runs;
};

/* Whether any run watched the data of any build of the modules. @is_chosen is by module. */
bool profile_has_data(const struct profile *profile, const bool *is_chosen);

/* Fills in a zeroed @touched. */
enum of_status touched_data_init(struct touched_data *touched, const struct profile *profile,
				 const bool *is_chosen, const struct binary *binary,
				 struct of_error *err);
void touched_data_deinit(struct touched_data *touched);

/* How many of the @size bytes at @address the run touched. */
uint64_t run_data_overlap(const struct run_data *run, uint64_t address, uint64_t size);

#endif
