#include "report/pages.h"

#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "linker/origin.h"
#include "linker/prediction.h"
#include "order/resolve.h"

static const char *format = "text", *order_path, *map_path;
static uint64_t page_size = DEFAULT_PAGE_SIZE;

static const struct option_spec options[] = {
	{"order", 0, "ORDER", "also predict the pages after a link with this order file",
	 .text = &order_path},
	{"map", 0, "FILE", "learn from the binary's link map which code cannot move",
	 .text = &map_path},
	{"page-size", 0, "BYTES",
	 "the page size of the map and of `pages` and `floor` in JSON (default: 4096)",
	 .bytes = &page_size},
	{"format", 0, NULL, "the form of the report (default: text)", .text = &format,
	 .choices = CHOICES("text", "json")},
	{0},
};

static enum of_status count_linked(const struct module_profile *view, struct pages_result *result,
				   struct of_error *err)
{
	SCOPED(layout) struct layout layout = {0};
	TRY(layout_as_linked(&layout, view->binary, err));
	return pages_count(view, &layout, page_size, result, err);
}

static enum of_status count_predicted(const struct module_profile *view,
				      struct pages_result *result, struct of_error *err)
{
	AUTO(order) struct order *order = NULL;
	TRY(order_read(order_path, &order, err));
	SCOPED(resolved_order) struct resolved_order resolved = {0};
	TRY(order_resolve(order, view->binary, &(struct resolve_options){0}, &resolved, err));
	if (resolved.functions.count == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: names no function of %s; make an order file for it with "
			    "`orderfile generate`",
			    order->path, view->binary->path);
	if (resolved.missing)
		warnings_add(&printed_warnings, "%s: %s lacks %zu of its %zu names", order->path,
			     view->binary->path, resolved.missing, resolved.entries.count);
	AUTO(link_map) struct link_map *map = NULL;
	if (map_path)
		TRY(link_map_read_for(map_path, view->binary, &map, err));
	SCOPED(prediction) struct prediction prediction = {0};
	TRY(prediction_init(&prediction, view->binary, map, &resolved.functions, err));
	if (map && prediction.unmoved)
		say("%s: %zu of its functions cannot move; `orderfile check --map` says why",
		    order->path, prediction.unmoved);
	if (!map && binary_find_name(view->binary, "__libc_setup_tls"))
		warnings_add(&printed_warnings,
			     "%s: most of its static glibc cannot move, so the prediction is too "
			     "good; link with -Wl,-Map,FILE and add --map FILE",
			     view->binary->path);
	return pages_count(view, &prediction.layout, page_size, result, err);
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	TRY(page_size_check(page_size, err));
	if (map_path && !order_path)
		return FAIL(err, OF_E_USAGE, "--map serves only a prediction; add --order ORDER");
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, call, err));
	SCOPED(profile) struct profile profile = {0};
	TRY(profile_read(&profile, &inputs.request, NULL, err));
	SCOPED(module_profile) struct module_profile view = {0};
	TRY(module_profile_init(&view, &profile, &inputs.request,
				&(struct module_choice){.needs_file = true}, err));

	SCOPED(pages_result) struct pages_result linked = {0};
	SCOPED(pages_result) struct pages_result predicted = {0};
	TRY(count_linked(&view, &linked, err));
	if (order_path)
		TRY(count_predicted(&view, &predicted, err));

	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	struct pages_report pages = {&linked, order_path ? &predicted : NULL, order_path,
				     map_path != NULL};
	if (text_equals(format, "json"))
		report_pages_json(&destination.report, &pages);
	else
		report_pages_text(&destination.report, &pages);
	return destination_commit(&destination, err);
}

const struct command pages_command = {
	.name = "pages",
	.summary = "count the code pages that traces touch, or would with an order file",
	.operands = "TRACE...",
	.description =
		"Counts the pages of code that each run touches, at 4, 16 and 64 KiB, and draws a "
		"map of them. The floor is the least that any order could reach: the bytes of the "
		"functions that ran, divided by the page size and rounded up.\n"
		"With --order it also predicts the pages after a link with that order, without "
		"linking. That takes every function to have a section of its own, unless --map "
		"shows otherwise.\n"
		"A trace still applies to a relinked binary: name that with -b.",
	.examples = EXAMPLES("orderfile pages -b app start.trace",
			     "orderfile pages --order app.order --page-size 16K *.trace"),
	.options = OPTION_TABLES(options, output_options, trace_options, debug_file_options),
	.group = GROUP_ORDERING,
	.rank = 5,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.run = run,
};
