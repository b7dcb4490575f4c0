/* A product's results: a line for each module, and a total. */
#ifndef REPORT_PRODUCT_PRODUCT_H
#define REPORT_PRODUCT_PRODUCT_H

#include "analysis/product.h"
#include "report/report.h"

/* After the table come the problems of each module, with at most @most_names for each reason. */
void report_product_check_text(struct report *report, const struct product_result *product,
			       size_t most_names);
void report_product_check_json(struct report *report, const struct product_result *product);

void report_product_patch_text(struct report *report, const struct product_result *product);
void report_product_patch_json(struct report *report, const struct product_result *product);

void report_product_diff_text(struct report *report, const struct product_result *product,
			      bool is_markdown);
void report_product_diff_json(struct report *report, const struct product_result *product);

void report_product_pages_text(struct report *report, const struct product_result *product);
void report_product_pages_json(struct report *report, const struct product_result *product);

#endif
