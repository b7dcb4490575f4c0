/* The data of the sections that need more than the JSON of another command. */
#ifndef REPORT_HTML_SECTIONS_H
#define REPORT_HTML_SECTIONS_H

#include "report/html/contents.h"

/* For page/layout.js and page/page_contents.js. */
enum of_status html_write_layout(const struct report *page, const struct html_report *what,
				 struct of_error *err);
/* For page/coverage.js. It may refer to a table of functions that the layout has written. */
enum of_status html_write_coverage(const struct report *page, const struct html_report *what,
				   struct of_error *err);
/* For page/diff.js. */
enum of_status html_write_diffs(const struct report *page, const struct html_report *what,
				struct of_error *err);
/* For page/check.js. */
enum of_status html_write_checks(const struct report *page, const struct product_result *checks,
				 struct of_error *err);
/* For page/measurement.js. */
enum of_status html_write_measurement(const struct report *page, const struct html_report *what,
				      struct of_error *err);

#endif
