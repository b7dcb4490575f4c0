/*
 * Finds the functions that the offsets of a dump lie in, and judges whether they are of this
 * binary. Each is the return address of the call to the hook, which a function makes once, near its
 * start.
 */
#ifndef TRACE_CYGPROFILE_HOOK_SITES_H
#define TRACE_CYGPROFILE_HOOK_SITES_H

#include "trace/reader.h"

struct hook_sites {
	const struct binary *binary;
	uint64_t start_of_text;
	size_t count;	  /* of distinct offsets */
	size_t outside;	  /* of any function */
	size_t misplaced; /* deep in a function, or in one that has another */
	size_t checked, after_call;
	struct id_table seen_offsets, seen_functions;
};

/* Fills in a zeroed @sites from the user's binary. */
enum of_status hook_sites_init(struct hook_sites *sites, const struct trace_reading *reading,
			       struct of_error *err);
void hook_sites_deinit(struct hook_sites *sites);

/* The link address at @offset. */
uint64_t hook_sites_address(const struct hook_sites *sites, uint64_t offset);

/* Whether the code shows that a call returns to @offset. */
bool hook_sites_is_certain(const struct hook_sites *sites, uint64_t offset);

/* The call-graph variant rounds its offsets down. */
enum of_status hook_sites_note(struct hook_sites *sites, uint64_t offset, bool is_rounded,
			       struct of_error *err);

/* Fails if the offsets are of another build, and warns if some of them are odd. */
enum of_status hook_sites_judge(const struct hook_sites *sites, const struct trace_reading *reading,
				struct of_error *err);

#endif
