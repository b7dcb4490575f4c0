#ifndef REPORT_PATCH_H
#define REPORT_PATCH_H

#include "analysis/patch.h"
#include "report/report.h"

/* The four lines of Chromium's patch_orderfile.py, which scripts read. */
void report_patch_statistics(FILE *file, const struct patch_summary *summary);
/* Up to @limit names of each inexact outcome, the counts if there are any, and the decay. */
void report_patch_problems(struct report *report, const struct patch_summary *summary,
			   size_t limit);

/* Every name, with its outcome. */
void report_patch_text(struct report *report, const struct patch_summary *summary);
void report_patch_json(struct report *report, const struct patch_summary *summary);
/* Adds the same to an open object. */
void report_patch_members(struct report *report, struct json_writer *json,
			  const struct patch_summary *summary);

#endif
