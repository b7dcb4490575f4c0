#ifndef REPORT_CHECK_H
#define REPORT_CHECK_H

#include "analysis/check/check.h"
#include "report/report.h"

/* One line. */
void report_check_summary(struct report *report, const struct check_result *result);
/* The summary, then the problems by reason, with at most @most_names for each. */
void report_check_text(struct report *report, const struct check_result *result, size_t most_names);
void report_check_json(struct report *report, const struct check_result *result);
/* Adds the same to an open object. */
void report_check_members(struct report *report, struct json_writer *json,
			  const struct check_result *result);

#endif
