/* Whether two binaries are builds of one program, or only share some of its code. */
#ifndef ANALYSIS_COVERAGE_KINSHIP_H
#define ANALYSIS_COVERAGE_KINSHIP_H

#include "binary/source_lines.h"

/* The file that defines `main`, or NULL. @sources is by function of @binary. */
const char *source_of_main(const struct binary *binary, const struct source_position *sources);

/*
 * Programs that are built in their own directories, with those left out of the debug information,
 * all have a main.c. So a place in @main_file, if its path is relative, may be in any of them.
 */
bool may_be_in_any_program(struct source_position place, const char *main_file);

/*
 * For binaries without debug information: whether @recorded has all the functions and source files
 * that the symbol table of @binary names. A unit test has another file for its `main`.
 */
enum of_status has_all_of_program(const struct binary *recorded, const struct binary *binary,
				  bool *out, struct of_error *err);

#endif
