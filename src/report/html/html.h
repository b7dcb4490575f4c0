/* The report as one self-contained page. What draws it is in page/; this side writes its data. */
#ifndef REPORT_HTML_HTML_H
#define REPORT_HTML_HTML_H

#include "report/html/contents.h"

enum of_status report_html(struct report *report, const struct html_report *what,
			   struct of_error *err);

#endif
