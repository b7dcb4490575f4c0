#include <stdlib.h>
#include <unistd.h>

#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/notes.h"
#include "linker/origin.h"
#include "linker/prediction.h"
#include "order/ordering.h"
#include "order/page_model.h"
#include "report/html/html.h"

static const char *order_path, *map_path, *before_path, *baseline_path;
static const char *old_order_path, *old_binary_path;
static uint64_t page_size = DEFAULT_PAGE_SIZE;

static const struct option_spec options[] = {
	{"order", 0, "ORDER", "check the binary against this order file, and predict its effect",
	 .text = &order_path},
	{"map", 0, "FILE", "the binary's link map, which makes the check and the prediction exact",
	 .text = &map_path},
	{"before", 0, "FILE",
	 "show this build as \"before\" and the binary as \"after\", both as linked",
	 .text = &before_path},
	{"baseline", 0, "JSON",
	 "show what has changed since this report of `coverage --format json`",
	 .text = &baseline_path},
	{"old-order", 0, "ORDER",
	 "show how --order differs from this order file of the last release",
	 .text = &old_order_path},
	{"old-binary", 0, "FILE",
	 "the last release's build, to follow renamed functions and show changes in size",
	 .text = &old_binary_path},
	{"page-size", 0, "BYTES", "the size of a page (default: 4096)", .bytes = &page_size},
	{0},
};

/* What the page is made from. Each part borrows only from those above it. */
struct findings {
	struct notes notes;
	struct trace_inputs inputs;
	struct filter_rules filter;
	struct binary *before, *old_binary;
	struct profile profile;
	struct flat_costs costs;
	struct flat_profile flat;
	struct module_profile view, before_view;
	struct link_map *map;
	struct order *order, *old_order;
	struct resolved_order resolved;
	struct check_result check;
	struct diff_result diff;
	struct layout linked, before_linked;
	struct prediction prediction;
	struct coverage coverage;
	struct baseline *baseline;
	struct coverage_changes changes;
	struct html_report page;
};

static void findings_deinit(struct findings *found)
{
	coverage_changes_deinit(&found->changes);
	baseline_free(found->baseline);
	coverage_deinit(&found->coverage);
	prediction_deinit(&found->prediction);
	layout_deinit(&found->before_linked);
	layout_deinit(&found->linked);
	diff_result_deinit(&found->diff);
	check_result_deinit(&found->check);
	resolved_order_deinit(&found->resolved);
	order_free(found->old_order);
	order_free(found->order);
	link_map_free(found->map);
	module_profile_deinit(&found->before_view);
	module_profile_deinit(&found->view);
	flat_profile_deinit(&found->flat);
	flat_costs_deinit(&found->costs);
	profile_deinit(&found->profile);
	binary_free(found->old_binary);
	binary_free(found->before);
	filter_rules_deinit(&found->filter);
	trace_inputs_deinit(&found->inputs);
	notes_deinit(&found->notes);
}

static enum of_status read_traces(struct findings *found, const struct invocation *call,
				  struct of_error *err)
{
	struct trace_request *request = &found->inputs.request;
	TRY(trace_inputs_open(&found->inputs, call, err));
	request->warnings = &found->notes.warnings;
	/* To drop a function's events would make it look as if it had not run. */
	found->inputs.filter.threads_only = true;
	TRY(filter_rules_init(&found->filter, &found->inputs.filter, err));
	TRY(profile_read(&found->profile, request, &found->costs.sink, err));
	TRY(module_profile_init(&found->view, &found->profile, request,
				&(struct module_choice){.needs_file = true}, err));
	request->binary = found->view.binary;
	return map_path ? link_map_read_for(map_path, request->binary, &found->map, err) : OF_OK;
}

static enum of_status check_the_order(struct findings *found, struct of_error *err)
{
	TRY(order_read(order_path, &found->order, err));
	TRY(open_other_binary(old_binary_path, &found->old_binary, err));
	struct resolve_options resolving = {.matching.old_binary = found->old_binary};
	TRY(order_resolve(found->order, found->view.binary, &resolving, &found->resolved, err));
	struct check_options checking = {.limits = CHECK_DEFAULT_LIMITS, .map = found->map};
	found->page.order_path = found->order->path;
	found->page.check = &found->check;
	return check_order(&found->resolved, &checking, &found->check, err);
}

static enum of_status compare_orders(struct findings *found, struct of_error *err)
{
	TRY(order_read(old_order_path, &found->old_order, err));
	struct diff_options comparing = {found->old_binary, found->view.binary, page_size};
	found->page.diff = &found->diff;
	return diff_compare(found->old_order, found->order, &comparing, &found->diff, err);
}

static void show_layout(struct findings *found, struct html_layout layout)
{
	found->page.layouts[found->page.layout_count++] = layout;
}

static enum of_status show_before(struct findings *found, struct of_error *err)
{
	TRY(open_other_binary(before_path, &found->before, err));
	struct trace_request request = found->inputs.request;
	request.binary = found->before;
	TRY(module_profile_init(&found->before_view, &found->profile, &request,
				&(struct module_choice){.modules = found->view.module_is_chosen},
				err));
	show_layout(found, (struct html_layout){&found->before_view, &found->before_linked, false});
	return layout_as_linked(&found->before_linked, found->before, err);
}

static enum of_status show_prediction(struct findings *found, struct of_error *err)
{
	SCOPED(ordering) struct ordering own = {0};
	if (!order_path)
		TRY(ordering_compute(&found->view, NULL, &own, err));
	show_layout(found, (struct html_layout){&found->view, &found->prediction.layout, true});
	return prediction_init(&found->prediction, found->view.binary, found->map,
			       order_path ? &found->resolved.functions : &own.functions, err);
}

static enum of_status show_layouts(struct findings *found, struct of_error *err)
{
	if (before_path)
		TRY(show_before(found, err));
	TRY(layout_as_linked(&found->linked, found->view.binary, err));
	show_layout(found, (struct html_layout){&found->view, &found->linked, false});
	bool has_nothing_to_predict = order_path && (found->check.verdict == CHECK_PASSED ||
						     found->check.verdict == CHECK_NOTHING_MATCHES);
	return before_path || has_nothing_to_predict ? OF_OK : show_prediction(found, err);
}

static enum of_status count_coverage(struct findings *found, struct of_error *err)
{
	struct coverage_options counting = {.filter = &found->filter, .reads_sources = true};
	found->page.coverage = &found->coverage;
	TRY(coverage_make(&found->coverage, &found->profile, &found->inputs.request, &counting,
			  err));
	if (!baseline_path)
		return OF_OK;
	TRY(baseline_read(baseline_path, &found->baseline, err));
	struct comparison_options comparison = {.filter = &found->filter,
						.warnings = &found->notes.warnings};
	found->page.changes = &found->changes;
	return coverage_changes_find(&found->changes, &found->coverage, found->baseline,
				     &comparison, err);
}

/* Traces that give no profile still give the rest. */
static enum of_status make_profile(struct findings *found, struct of_error *err)
{
	const struct warnings *warnings = &found->notes.warnings;
	struct of_error cause;
	if (!found->costs.runs.used)
		return OF_OK;
	if (run_tally_check(&found->costs.runs, NEED_COSTS, warnings, &cause) != OF_OK) {
		warnings_add(warnings, "the report has no profile: %s", cause.message);
		return OF_OK;
	}
	TRY(flat_profile_init(&found->flat, &found->costs, &found->profile.catalog,
			      found->view.module_is_chosen, false, err));
	found->page.profile = found->flat.rows.count ? &found->flat : NULL;
	return OF_OK;
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	TRY(page_size_check(page_size, err));
	if ((old_order_path || old_binary_path) && !order_path)
		return FAIL(err, OF_E_USAGE,
			    "%s needs this release's order file; add --order ORDER",
			    old_order_path ? "--old-order" : "--old-binary");
	if (!destination_path() && isatty(STDOUT_FILENO))
		return FAIL(err, OF_E_USAGE,
			    "the report is a web page; name a file: -o report.html");
	SCOPED(findings) struct findings found = {.page.page_size = page_size};
	notes_init(&found.notes);
	flat_costs_init(&found.costs);
	found.page.notes = &found.notes.list;
	TRY(read_traces(&found, call, err));
	progress("laying out pages");
	if (order_path)
		TRY(check_the_order(&found, err));
	if (old_order_path)
		TRY(compare_orders(&found, err));
	TRY(show_layouts(&found, err));
	progress("counting functions");
	TRY(count_coverage(&found, err));
	TRY(make_profile(&found, err));
	if (found.notes.lost_one)
		return FAIL_NO_MEMORY(err);

	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	TRY(report_html(&destination.report, &found.page, err));
	return destination_commit(&destination, err);
}

const struct command report_command = {
	.name = "report",
	.summary = "make a web page with pictures of the layout, the coverage and more",
	.operands = "TRACE...",
	.description = "Writes one HTML file that works offline. It shows the code pages that each "
		       "run touches before and after ordering, and the coverage by directory, file "
		       "and function. As the inputs allow, it adds the check of an order file, the "
		       "difference from the last release, and a flat profile.\n"
		       "\"After\" is predicted: for ORDER, or without one for the order that "
		       "`generate` would make from the traces. To show a real link, name the "
		       "ordered binary with -b and the unordered one with --before.\n"
		       "Filters by function and module narrow only the coverage. A check that "
		       "fails is shown in the page, and does not change the exit status.",
	.examples = EXAMPLES("orderfile report -o report.html start.trace",
			     "orderfile report -b app.ordered --before app --order app.order -o "
			     "report.html *.trace",
			     "orderfile report --order app.order --old-order 1.0.order --baseline "
			     "1.0.json -o report.html *.trace"),
	.options = OPTION_TABLES(options, output_options, demangle_options, trace_options,
				 debug_file_options),
	.group = GROUP_MAINTAINING,
	.rank = 9,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.run = run,
};
