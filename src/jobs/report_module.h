/* The layouts that the HTML report shows of one program or library, and its two orders compared. */
#ifndef JOBS_REPORT_MODULE_H
#define JOBS_REPORT_MODULE_H

#include "jobs/check.h"
#include "jobs/pages.h"
#include "report/html/contents.h"

/* Paths, any of which may be NULL. An old order and a block list need the order. */
struct module_files {
	const char *order, *blocks, *map, *before, *old_order, *old_binary;
};

/* Each part borrows only from those above it. */
struct report_module {
	struct profile *profile; /* the caller sets these two, and fills in the view */
	uint64_t page_size;
	struct binary *own_binary; /* the view's, if the caller has no other place for it */
	struct module_profile view;
	struct binary *before;
	struct module_profile before_view;
	struct check_job check;
	struct order *old_order;
	struct diff_result diff;
	struct layout linked, before_linked;
	struct prediction prediction;
	struct pages_result linked_pages, before_pages, predicted_pages;
};

/* The first step. It checks the order, unless @limits is NULL. */
enum of_status report_module_open(struct report_module *module, const struct job_context *context,
				  const struct module_files *files,
				  const struct check_limits *limits, struct of_error *err);
/* Fills in all of @shown but its name. It predicts if @predicts, unless there are two real links.
 */
enum of_status report_module_show(struct report_module *module, const struct job_context *context,
				  bool predicts, struct html_module *shown, struct of_error *err);
void report_module_deinit(struct report_module *module);

/* Whether a link with the order of @check, which may be NULL, could change the binary. */
bool leaves_room_to_predict(const struct check_result *check);

#endif
