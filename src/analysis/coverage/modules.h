/* The binaries that coverage is about, and what ran in each of them itself. */
#ifndef ANALYSIS_COVERAGE_MODULES_H
#define ANALYSIS_COVERAGE_MODULES_H

#include "analysis/coverage/coverage.h"

/* Adds every module that the traces loaded and that matches the user's pattern. */
enum of_status coverage_add_loaded(struct coverage *coverage, struct of_error *err);

/* How far the names in a module of the traces are believed, where it is not the covered build. */
enum trust {
	TRUST_NONE,  /* it is another program */
	TRUST_SIZES, /* only the trace is left of it, so a function must have its name and size */
	TRUST_NAMES,
};

/*
 * Adds @binary, with what ran in the modules of the traces that @trusts, by module, believes.
 * Reports call it @path, or with NULL what the traces call it.
 */
enum of_status coverage_add_module(struct coverage *coverage, const struct binary *binary,
				   const enum trust *trusts, const char *path,
				   struct of_error *err);

/* Notes, and warns, that a file cannot be counted, unless the user has excluded it. */
enum of_status coverage_add_unreadable(struct coverage *coverage, const char *path,
				       const char *problem, struct of_error *err);

/* Fails if a chosen module has addresses that could not be looked up, and so seems not to run. */
enum of_status refuse_bare_addresses(const struct profile *profile, const enum trust *trusts,
				     const struct binary *binary, struct of_error *err);

#endif
