/* Which functions of the binaries ran, and which never did. doc/coverage.md says what counts. */
#ifndef ANALYSIS_COVERAGE_COVERAGE_H
#define ANALYSIS_COVERAGE_COVERAGE_H

#include "binary/source_lines.h"
#include "profile/profile.h"
#include "trace/filter_rules.h"

struct coverage_totals {
	uint64_t functions, covered;
	uint64_t bytes, covered_bytes;
};

struct coverage_function {
	const struct function *function;
	struct source_position source;
	uint64_t size;	 /* with its fragments */
	uint32_t module; /* an index into coverage.modules */
	bool covered;
};

typedef ARRAY(const struct coverage_function *) coverage_function_list;

struct coverage_module {
	struct module module; /* as the traces name it; `binary` is always set */
	const char *title;    /* the binary as the user named it, or else the module's path */
	struct coverage_totals totals;
	/* By function of the binary: */
	bool *ran;
	uint32_t *rows; /* its index in coverage.functions, or NO_INDEX if it does not count */
};

struct coverage {
	ARRAY(struct coverage_module) modules;	   /* by path */
	ARRAY(struct coverage_function) functions; /* by module, then by address */
	struct coverage_totals totals;
	size_t runs;
	bool is_complete; /* if not, a function that is not covered may have run unseen */
	struct arena arena;
};

struct coverage_options {
	struct filter_rules *filter; /* NULL keeps every function */
	bool reads_sources;
	bool needs_every_module; /* fail, rather than warn, if one that ran cannot be read */
};

/*
 * Fills in a zeroed @coverage for the request's binary, or else for every module with a file that
 * matches the request's pattern. It borrows from the profile and from the request's binary.
 */
enum of_status coverage_make(struct coverage *coverage, struct profile *profile,
			     const struct trace_request *request,
			     const struct coverage_options *options, struct of_error *err);
void coverage_deinit(struct coverage *coverage);

void coverage_totals_add(struct coverage_totals *totals, const struct coverage_function *function);
/* In percent. Nothing out of nothing is 100. */
double coverage_percent(uint64_t part, uint64_t whole);

/* Whether @filter, which may be NULL, neither leaves the function out nor lumps it. */
bool coverage_filter_keeps(struct filter_rules *filter, const struct module *module,
			   const struct function *function, const char *source_path);

#endif
