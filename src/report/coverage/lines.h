/* For the formats of line coverage, in which each function stands for the line that defines it. */
#ifndef REPORT_COVERAGE_LINES_H
#define REPORT_COVERAGE_LINES_H

#include "analysis/coverage/groups.h"
#include "report/coverage/coverage.h"

/*
 * Fills in zeroed @files with the functions that such a format can hold: those that have a line,
 * and of which it is known whether they ran. It warns of the others, and fails if there is none.
 */
enum of_status files_with_lines(const struct coverage_report *what, const char *format,
				struct coverage_groups *files, struct of_error *err);

struct line_cursor {
	const struct coverage_group *file; /* the only member to set */
	uint32_t line;
	bool ran; /* any function on it */
	size_t next;
};

/* Moves to the file's next line, if there is one. */
bool line_cursor_next(struct line_cursor *cursor);

#endif
