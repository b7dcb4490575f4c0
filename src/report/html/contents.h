/* What the page shows. html.c and each *_data.c write a part of it. */
#ifndef REPORT_HTML_CONTENTS_H
#define REPORT_HTML_CONTENTS_H

#include "analysis/check/check.h"
#include "analysis/diff/diff.h"
#include "analysis/flat_profile.h"
#include "order/layout.h"
#include "profile/module_profile.h"
#include "report/coverage/coverage.h"

struct html_layout {
	const struct module_profile *view;
	const struct layout *layout; /* of the view's binary */
	bool is_predicted;
};

struct html_report {
	/* The last layout is of the binary that the report is about. One before it is "before". */
	struct html_layout layouts[2];
	size_t layout_count;
	uint64_t page_size;
	const char *order_path; /* or NULL */
	const struct coverage *coverage;
	const text_array *notes;

	/* Each of these may be NULL. */
	const struct coverage_changes *changes;
	const struct check_result *check;
	const struct diff_result *diff;
	const struct flat_profile *profile;
};

static inline const struct binary *html_binary(const struct html_report *what)
{
	return what->layouts[what->layout_count - 1].view->binary;
}

#endif
