/* The data of the sections that have no JSON report of their own to borrow. */
#ifndef REPORT_HTML_SECTIONS_H
#define REPORT_HTML_SECTIONS_H

#include "report/html/html.h"

/* For page/layout.js and page/page_contents.js. */
enum of_status html_write_layout(const struct report *page, const struct html_report *what,
				 struct of_error *err);
/* For page/coverage.js. It refers to the table of functions that the layout has written. */
enum of_status html_write_coverage(const struct report *page, const struct html_report *what,
				   struct of_error *err);

#endif
