/* The layouts that the HTML report shows of one program or library, and its two orders compared. */
#ifndef JOBS_REPORT_MODULE_H
#define JOBS_REPORT_MODULE_H

#include "jobs/pages.h"
#include "report/html/contents.h"

/* Paths, any of which may be NULL. An old order needs a new one. */
struct module_files {
	const char *order, *map, *before, *old_order, *old_binary;
};

/* Each part borrows only from those above it. */
struct report_module {
	struct binary *own_binary; /* the view's, if the caller has no other place for it */
	struct module_profile view;
	struct binary *before;
	struct module_profile before_view;
	struct order_inputs inputs;
	struct order *old_order;
	struct diff_result diff;
	struct layout linked, before_linked;
	struct prediction prediction;
};

/* The first step, once the caller has filled in the view. */
enum of_status report_module_open(struct report_module *module, const struct job_context *context,
				  struct profile *profile, const struct module_files *files,
				  struct of_error *err);
/* Gives @shown its layouts. It predicts one if @predicts, unless there are two real ones. */
enum of_status report_module_lay_out(struct report_module *module,
				     const struct job_context *context, bool predicts,
				     struct html_module *shown, struct of_error *err);
/* Gives @shown its comparison, if there is an old order. */
enum of_status report_module_compare(struct report_module *module, struct profile *profile,
				     uint64_t page_size, struct html_module *shown,
				     struct of_error *err);
void report_module_deinit(struct report_module *module);

/* Whether a link with the order of @check, which may be NULL, could change the binary. */
bool leaves_room_to_predict(const struct check_result *check);

#endif
