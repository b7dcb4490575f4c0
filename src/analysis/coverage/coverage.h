/*
 * Which functions of the binaries ran, and which never did. doc/reference/coverage.md says what
 * counts.
 *
 * The modules to cover come first (modules.c, shipped.c), each with what ran in it. Test programs
 * then add the code that they share with those (test_programs.c). Last come the rows, one for each
 * function of a binary or one for each function of the source (source_table.c).
 */
#ifndef ANALYSIS_COVERAGE_COVERAGE_H
#define ANALYSIS_COVERAGE_COVERAGE_H

#include "analysis/coverage/builds.h"
#include "trace/filter_rules.h"

/* What joins several copies or runs is the latest of their states in this list. */
enum __attribute__((packed)) run_state {
	RUN_NEVER,
	RUN_UNKNOWN, /* it may have run where nothing watched, as inlined into code that ran */
	RUN_IN_TESTS,
	RUN_ITSELF,
};

static inline bool has_run(enum run_state state)
{
	return state >= RUN_IN_TESTS;
}

static inline void run_state_join(enum run_state *state, enum run_state other)
{
	*state = other > *state ? other : *state;
}

enum coverage_unit {
	COUNTS_BINARY_FUNCTIONS,
	COUNTS_SOURCE_FUNCTIONS,
};

struct coverage_totals {
	uint64_t functions, covered;
	uint64_t bytes, covered_bytes;
	uint64_t only_in_tests; /* of those that are covered */
	uint64_t unknown;	/* of the others */
};

struct coverage_function {
	const struct function *function; /* for a source function, the names of all its copies */
	struct source_position source;
	uint64_t size;	 /* with its fragments, or of all its out-of-line copies */
	uint32_t module; /* an index into coverage.modules */
	enum run_state state;
};

typedef ARRAY(const struct coverage_function *) coverage_function_list;

struct coverage_module {
	struct module module; /* as reports name it; `binary` is always set */
	const char *title;    /* the binary as the user named it, or else the module's path */
	struct coverage_totals totals;
	bool ran_itself;
	bool lacks_debug_info; /* so its inlined functions have no rows; only in the source unit */
	bool has_credit_by_code; /* from a test program whose inlined copies are not known */
	const bool *recorded;	 /* by module of the traces: whether it is this one; or NULL */
	/* By function of the binary: */
	enum run_state *states;
	uint32_t *rows; /* its index in coverage.functions, or NO_INDEX if it does not count */
	const struct source_position *sources; /* NULL until coverage_read_sources() */
};

/* A file that should count, but whose functions are not known. */
struct unreadable_file {
	const char *path, *problem;
};

struct coverage_options {
	enum coverage_unit unit;
	text_array shipped;	     /* files and directories; with none, the traces' modules */
	struct filter_rules *filter; /* NULL keeps every function */
	struct path_remaps remaps;
	bool reads_sources;
	bool needs_every_module; /* fail, rather than warn, if one that ran cannot be read */
};

struct coverage {
	struct coverage_options options;
	ARRAY(struct coverage_module) modules; /* by path */
	ARRAY(struct unreadable_file) unreadable;
	/* By module, then by address; source functions by file and line. */
	ARRAY(struct coverage_function) functions;
	struct coverage_totals totals;
	size_t runs;
	bool is_complete; /* if not, a function that is not covered may have run unseen */
	bool has_gaps;	  /* it is incomplete because `record` left code unwatched */

	struct recorded_builds builds;
	struct source_table *source_table; /* NULL until coverage_read_source_table() */
	ARRAY(struct binary *) own_binaries;
	const struct warnings *warnings;
	struct arena arena;
};

/*
 * Fills in the modules of a zeroed @coverage: the shipped files, or else the request's binary, or
 * else every module with a file that matches the request's pattern. It borrows from the profile,
 * the options and the request's binary.
 */
enum of_status coverage_open(struct coverage *coverage, struct profile *profile,
			     const struct trace_request *request,
			     const struct coverage_options *options, struct of_error *err);
/* Makes the rows and the totals. No module may be added afterwards. */
enum of_status coverage_count(struct coverage *coverage, struct of_error *err);
void coverage_deinit(struct coverage *coverage);

/* Each does its work once. */
enum of_status coverage_read_sources(struct coverage *coverage, struct coverage_module *module,
				     struct of_error *err);
enum of_status coverage_read_source_table(struct coverage *coverage, struct of_error *err);

void coverage_totals_add(struct coverage_totals *totals, const struct coverage_function *function);
/* In percent. Nothing out of nothing is 100. */
double coverage_percent(uint64_t part, uint64_t whole);
/* The same cut, not rounded, to one decimal: 100.0 only if nothing is lacking. */
double coverage_percent_shown(uint64_t part, uint64_t whole);

/* Whether anything ran in the modules, even if it is filtered out. */
bool coverage_shows_a_run(const struct coverage *coverage);

/* By file and line, with those that have no file last. */
int coverage_compare_sources(const struct source_position *a, const struct source_position *b);

/* Whether @filter, which may be NULL, neither leaves the function out nor lumps it. */
bool coverage_filter_keeps(struct filter_rules *filter, const struct module *module,
			   const struct function *function, const char *source_path);

#endif
