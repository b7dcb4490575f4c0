/* What has become of the modules of a baseline, which may be from another machine or checkout. */
#ifndef ANALYSIS_COVERAGE_SUCCESSORS_H
#define ANALYSIS_COVERAGE_SUCCESSORS_H

#include "analysis/coverage/baseline.h"

/* The least that path_likeness() gives for paths with one file name. */
#define SAME_FILE_NAME 2

/* 0 for unrelated paths, 1 for other versions of a file, and more the longer they end alike. */
size_t path_likeness(const char *old_path, const char *new_path);

/* That of their paths, or more than any if they are one build. */
size_t likeness_of_modules(const struct module *old, const struct module *now);

/* The covered module that @old is now, or NULL. */
const struct coverage_module *find_successor(const struct coverage *coverage,
					     const struct baseline *baseline,
					     const struct module *old);

/*
 * Adds, with nothing run, each module that ran in @baseline and still exists, but that the traces
 * no longer load. To leave it out would raise the coverage.
 */
enum of_status coverage_add_unloaded(struct coverage *coverage, const struct baseline *baseline,
				     struct of_error *err);

#endif
