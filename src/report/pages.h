#ifndef REPORT_PAGES_H
#define REPORT_PAGES_H

#include "analysis/pages.h"
#include "report/report.h"

struct pages_report {
	const struct pages_result *linked;
	const struct pages_result *predicted; /* NULL without an order file */
	const char *order_path;
	bool assumes_function_sections;
	size_t immovable; /* listed functions that the prediction leaves where they are */
};

void report_pages_text(struct report *report, const struct pages_report *pages);
void report_pages_json(struct report *report, const struct pages_report *pages);
/* Adds the page size and the runs to an open object. @predicted may be NULL. */
void report_pages_members(struct json_writer *json, const struct pages_result *linked,
			  const struct pages_result *predicted);

#endif
