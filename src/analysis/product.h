/*
 * One command's results for a product: all the programs and libraries of a build. Each module has
 * the result that the command gives for one binary, or the reason why it has none.
 */
#ifndef ANALYSIS_PRODUCT_H
#define ANALYSIS_PRODUCT_H

#include "analysis/check/check.h"
#include "analysis/diff/diff.h"
#include "analysis/pages.h"
#include "analysis/patch.h"

struct product_module {
	const char *name;	    /* as in an order directory: "libz.so", "auth/plugin.so" */
	const char *order, *binary; /* paths, or NULL */
	/* OF_E_CHECK if it fails a gate. With any other failure it has no result. */
	enum of_status status;
	const char *problem; /* the message of that failure, or NULL */

	/* NULL but for the command's own: */
	const struct check_result *check;
	const struct patch_summary *patch;
	const struct diff_result *diff;
	const struct pages_result *linked;
	const struct pages_result *predicted; /* only if it has an order */
};

/* It borrows the results from the job that made it. */
struct product_result {
	ARRAY(struct product_module) modules; /* by name; one name can have several binaries */
	text_array without_order;	      /* the binaries that were searched and have none */
	/* For `pages`: each run's pages summed over the modules. These have no binary or map. */
	struct pages_result linked, predicted;
	bool has_prediction;
	struct arena arena;
};

/* Notes @status and its @cause in @module. Only a lack of memory fails the caller too. */
enum of_status product_note(struct product_result *product, struct product_module *module,
			    enum of_status status, const struct of_error *cause,
			    struct of_error *err);
void product_sort(struct product_result *product);
size_t product_count_failures(const struct product_result *product);
/*
 * OF_OK if no module failed. Otherwise the first failure and how many there are; one that left a
 * module without a result comes before a failed gate.
 */
enum of_status product_status(const struct product_result *product, struct of_error *err);

/* Fills in `linked` and `predicted`. A module with no order is predicted to stay as it is. */
enum of_status product_sum_pages(struct product_result *product, struct of_error *err);

void product_result_deinit(struct product_result *product);

#endif
