/* What the page shows. html.c and each *_data.c write a part of it. */
#ifndef REPORT_HTML_CONTENTS_H
#define REPORT_HTML_CONTENTS_H

#include "analysis/flat_profile.h"
#include "analysis/product.h"
#include "analysis/saved_measurement.h"
#include "order/layout.h"
#include "profile/module_profile.h"
#include "report/coverage/coverage.h"

struct html_layout {
	const struct module_profile *view;
	const struct layout *layout; /* of the view's binary */
	bool is_predicted;
	/* Only its blocks and its data are shown. It has no runs if there are no blocks. */
	const struct pages_result *pages;
};

/* A program or library that ran. */
struct html_module {
	const char *name;
	/* The last layout is of the binary that the report is about. One before it is "before". */
	struct html_layout layouts[2];
	size_t layout_count;
	const char *order_path;		/* or NULL */
	const struct diff_result *diff; /* or NULL */
};

typedef ARRAY(struct html_module) html_module_array;
typedef ARRAY(const struct product_module *) product_module_list;

struct html_report {
	const char *subject; /* the path of the binary or the tree; NULL for the recorded modules */
	bool is_product;
	html_module_array modules; /* at least one */
	text_array left_out;	   /* the names of modules that ran and could not be counted */
	product_module_list other_diffs; /* of the orders that none of `modules` compares */
	uint64_t page_size;
	const struct coverage *coverage;
	const text_array *notes;

	/* Each of these may be NULL. */
	const struct coverage_changes *changes;
	const struct product_result *checks;
	const struct flat_profile *profile;
	const struct saved_measurement *measurement;
	bool measures_other_build;
};

static inline const struct module_profile *html_view(const struct html_module *module)
{
	return module->layouts[module->layout_count - 1].view;
}

#endif
