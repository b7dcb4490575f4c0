/* What check, patch and pages say about data. Each prints nothing where there is none. */
#ifndef REPORT_DATA_H
#define REPORT_DATA_H

#include "analysis/check/data.h"
#include "analysis/data_pages.h"
#include "report/report.h"

void report_data_check_summary(FILE *file, const struct data_check *check);
void report_data_check_problems(struct report *report, const struct data_check *check,
				size_t most_names);
void report_data_patch_text(struct report *report, const struct resolved_order *resolved,
			    size_t most_names);
/* @module is the name of one of several, or NULL. */
void report_data_pages_text(FILE *file, const char *module, const struct data_pages *pages);

/* These add the member `data` to an open object. */
void report_data_check_json(struct json_writer *json, const struct data_check *check);
void report_data_patch_json(struct json_writer *json, const struct resolved_data *data);
void report_data_pages_json(struct json_writer *json, const struct data_pages *pages);

#endif
