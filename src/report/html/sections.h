/* The data of the sections that need more than the JSON of another command. */
#ifndef REPORT_HTML_SECTIONS_H
#define REPORT_HTML_SECTIONS_H

#include "report/html/contents.h"

/* For page/layout.js and page/page_contents.js. */
enum of_status html_write_layout(const struct report *page, const struct html_report *what,
				 struct of_error *err);
/* For page/coverage.js. It refers to the table of functions that the layout has written. */
enum of_status html_write_coverage(const struct report *page, const struct html_report *what,
				   struct of_error *err);
/* For page/diff.js. */
enum of_status html_write_diff(const struct report *page, const struct diff_result *diff,
			       struct of_error *err);

#endif
