/* What the instances of a template, and the builds of one function, have in common in their names.
 */
#ifndef ANALYSIS_COVERAGE_SOURCE_NAMES_H
#define ANALYSIS_COVERAGE_SOURCE_NAMES_H

#include "base/text.h"

/*
 * Sets @out to a symbol's or a qualified @name without suffixes, hash, parameters and template
 * arguments: `ui::Grid::fill`.
 */
enum of_status source_name_generic(const char *name, text_buffer *out, struct of_error *err);

/* `fill` of `ui::Grid::fill`. */
const char *source_name_last_part(const char *generic);

/*
 * Sets @out to what tells this function from others that have its name and line, and is the same
 * for all its copies: an overload's signature, or the depth of a Rust closure. It may be empty.
 */
enum of_status source_name_variant(const char *linkage_name, text_buffer *out,
				   struct of_error *err);

/* The `main` that rustc writes for a crate's tests claims line 1, where the real one may be too. */
bool source_name_may_be_of_test_harness(const char *linkage_name, uint32_t line);

#endif
