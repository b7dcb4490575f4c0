/* Which functions ran in each run, in order of first call. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "trace/read.h"

struct first_call {
	uint32_t id;	/* a symbol of the catalog; in a module_profile, a function of its binary */
	uint32_t phase; /* the earliest that it ran in */
};

typedef ARRAY(struct first_call) first_call_array;

/* Removes those whose id is NO_INDEX, as a call in an earlier phase has replaced them. */
void first_calls_drop_replaced(first_call_array *calls);

/* An event for which event_is_detail() holds. */
struct run_detail {
	enum event_kind kind;
	uint32_t module;
	uint32_t symbol; /* NO_INDEX if the event is about the module */
	union {
		uint32_t watched;  /* for EVENT_WATCHED */
		uint32_t block_id; /* for EVENT_BLOCK */
	};
	uint64_t address, size;
};

struct profile_run {
	struct run_header header;
	first_call_array calls; /* each symbol once */
	index_array modules;	/* those that were loaded */
	ARRAY(struct run_detail) details;
};

/* The first time that any run shows a symbol. */
struct earliest_call {
	uint32_t symbol;
	uint32_t run;
	uint64_t time, process, thread;
};

struct module_use {
	uint32_t latest_run; /* that loaded it, counted from 1; or 0 */
	bool has_calls;
	bool has_named_calls; /* and not only bare addresses */
};

struct profile {
	const char *source; /* the first trace, for messages */
	const struct warnings *warnings;
	struct catalog catalog;
	ARRAY(struct profile_run) runs;
	ARRAY(struct earliest_call) earliest_calls; /* the merged first-call list */
	ARRAY(struct module_use) module_uses;	    /* by module */
};

/*
 * Reads the traces into a zeroed @profile. Every event also goes to @also, unless that is NULL, so
 * that one pass can fold more than first calls. It fails if no function ran at all.
 */
enum of_status profile_read(struct profile *profile, const struct trace_request *request,
			    struct event_sink *also, struct of_error *err);
void profile_deinit(struct profile *profile);

#endif
