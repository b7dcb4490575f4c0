/*
 * A list of functions that run only sometimes, and so are no regression. Each line is `NAME`, or
 * `NAME in PATH` for one of several namesakes, where PATH is the end of its source's or module's.
 */
#ifndef ANALYSIS_COVERAGE_FLAKY_H
#define ANALYSIS_COVERAGE_FLAKY_H

#include "analysis/coverage/changes.h"

/* Moves what the file at @path names out of the regressions of @changes. */
enum of_status flaky_list_apply(const char *path, const struct coverage *coverage,
				struct coverage_changes *changes, struct of_error *err);

/* Appends the lines, sorted and each once, that would excuse the regressions that are left. */
enum of_status flaky_lines_make(const struct coverage *coverage,
				const struct coverage_changes *changes, struct arena *arena,
				text_array *lines, struct of_error *err);

#endif
