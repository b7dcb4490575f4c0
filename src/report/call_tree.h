#ifndef REPORT_CALL_TREE_H
#define REPORT_CALL_TREE_H

#include "analysis/flat_profile.h"
#include "analysis/tree_listing.h"
#include "report/report.h"

void report_tree_text(struct report *report, const struct tree_listing *tree);
void report_tree_json(struct report *report, const struct tree_listing *tree);

/* These two have no totals, so a path below the threshold counts for its nearest listed caller. */
enum of_status report_tree_folded(struct report *report, const struct tree_listing *tree,
				  struct of_error *err);
enum of_status report_tree_gem5(struct report *report, const struct tree_listing *tree,
				const struct flat_profile *flat, struct of_error *err);

#endif
