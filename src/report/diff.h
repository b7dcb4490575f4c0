#ifndef REPORT_DIFF_H
#define REPORT_DIFF_H

#include "analysis/diff/diff.h"
#include "report/report.h"

void report_diff_text(struct report *report, const struct diff_result *diff);
/* For a review comment: it shows the first names of each list, so that it always fits one. */
void report_diff_markdown(struct report *report, const struct diff_result *diff);
void report_diff_json(struct report *report, const struct diff_result *diff);

#endif
