#ifndef REPORT_DIFF_H
#define REPORT_DIFF_H

#include "analysis/diff/diff.h"
#include "report/report.h"

void report_diff_text(struct report *report, const struct diff_result *diff);
/* For a review comment: it shows the first names of each list, so that it always fits one. */
void report_diff_markdown(struct report *report, const struct diff_result *diff);
/* Prints the start of @text so that Markdown does not read it as markup. */
void report_diff_code_span(FILE *file, const char *text, bool is_in_table);
void report_diff_json(struct report *report, const struct diff_result *diff);
/* Adds the same to an open object. */
void report_diff_members(struct json_writer *json, const struct diff_result *diff);

#endif
