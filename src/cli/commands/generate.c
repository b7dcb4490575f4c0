#include <inttypes.h>

#include "cli/destination.h"
#include "cli/emphasis.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "linker/call_graph.h"
#include "linker/spelling.h"
#include "order/algorithms/algorithm.h"
#include "order/ordering.h"
#include "order/resolve.h"

#define NOT_GIVEN UINT64_MAX

static struct spelling_request spelling = {.warnings = &printed_warnings};
static const char *algorithm, *old_binary_path;
static text_array first_paths, excluded_paths;
static uint64_t budget = NOT_GIVEN, holdout;
static bool writes_call_graph;

static const struct option_spec options[] = {
	{"linker", 0, NULL, "write this linker's own spelling (default: portable)",
	 .text = &spelling.linker, .choices = spelling_names},
	{"map", 0, "FILE", "take exact section names from this link map",
	 .text = &spelling.map_path},
	{"algorithm", 0, NULL, "how to order the functions (default: auto)", .text = &algorithm,
	 .choices = algorithm_names},
	{"first", 0, "FILE", "put the functions that FILE lists first; may be repeated",
	 .list = &first_paths},
	{"leave-out", 0, "FILE", "leave out the functions that FILE lists; may be repeated",
	 .list = &excluded_paths},
	{"budget", 0, "BYTES", "list no more code than this, keeping what matters most",
	 .bytes = &budget},
	{"holdout", 0, "N", "train without N of the runs, evenly spread, and score on those",
	 .count = &holdout},
	{"call-graph", 0, NULL, "write a file for lld's --call-graph-ordering-file, not an order",
	 .flag = &writes_call_graph},
	{"old-binary", 0, "FILE", "the build that was traced, to repair names better for -b",
	 .text = &old_binary_path},
	{0},
};

static enum of_status check_usage(const struct trace_inputs *inputs, struct of_error *err)
{
	if (inputs->request.path_count == 0)
		return FAIL(err, OF_E_USAGE,
			    "generate needs a TRACE; see `orderfile generate --help`");
	if (budget == 0)
		return FAIL(err, OF_E_USAGE, "--budget takes a size above 0, such as 512K");
	if (old_binary_path && !inputs->binary)
		return FAIL(err, OF_E_USAGE,
			    "--old-binary needs the new build too; name it with -b");
	bool other_linker = spelling.linker && !text_equals(spelling.linker, "lld");
	if (writes_call_graph && (other_linker || spelling.map_path || algorithm ||
				  first_paths.count || budget != NOT_GIVEN || holdout))
		return FAIL(err, OF_E_USAGE,
			    "--call-graph leaves the order to lld, so it goes with no other linker "
			    "and none of --map, --algorithm, --first, --budget and --holdout; for "
			    "those, use --algorithm c3");
	return OF_OK;
}

/* Names are taken as written: a near match would move or drop a function that nobody named. */
static enum of_status read_lists(const text_array *paths, const struct module_profile *view,
				 bool must_be_found, index_array *functions, struct of_error *err)
{
	ARRAY_EACH (path, *paths) {
		AUTO(order) struct order *list = NULL;
		TRY(order_read(*path, &list, err));
		SCOPED(resolved_order) struct resolved_order resolved = {0};
		TRY(order_resolve(list, view->binary,
				  &(struct resolve_options){.matching.exact_only = true}, &resolved,
				  err));
		ARRAY_EACH (function, resolved.functions)
			TRY(ARRAY_PUSH(*functions, *function, err));
		const struct resolved_entry *example = resolved.entries.items;
		if (!resolved.missing || (view->binary_is_from_traces && !must_be_found))
			continue;
		while (example->function != NO_INDEX)
			example++;
		warnings_add(&printed_warnings, "%s: ignored %zu name%s, such as '%s', that %s",
			     list->path, resolved.missing, plural(resolved.missing), example->name,
			     view->binary_is_from_traces
				     ? "the traces lack; name the binary with -b"
				     : "the binary lacks; give symbols as nm shows them");
	}
	return OF_OK;
}

static void summarize(const struct ordering *ordering)
{
	size_t count = ordering->functions.count;
	say("ordered %zu function%s with %s", count, plural(count), ordering->algorithm);
	if (budget != NOT_GIVEN)
		say("they take %" PRIu64 " bytes of a budget of %" PRIu64
		    ", which left out %zu more",
		    ordering->bytes, budget, ordering->over_budget);
	for (size_t i = 0; holdout && i < SCORED_PAGE_SIZE_COUNT; i++)
		say("%" PRIu64 " KiB pages over the floor: %.3f on %zu held-out run%s (as linked: "
		    "%.3f), %.3f on the %zu trained on; area over the floor's: %.3f held out",
		    scored_page_sizes[i] >> 10, ordering->held_out.pages[i],
		    ordering->held_out.runs, plural(ordering->held_out.runs),
		    ordering->held_out_as_linked.pages[i], ordering->trained.pages[i],
		    ordering->trained.runs, ordering->held_out.area[i]);
}

static enum of_status write_order(const struct module_profile *view,
				  const function_edge_array *edges, const index_array *excluded,
				  struct of_error *err)
{
	AUTO_FREE index_array first = {0};
	TRY(read_lists(&first_paths, view, true, &first, err));
	struct ordering_options wishes = {.algorithm = algorithm,
					  .edges = edges,
					  .first = &first,
					  .excluded = excluded,
					  .budget = budget == NOT_GIVEN ? 0 : budget,
					  .holdout = holdout};
	SCOPED(ordering) struct ordering ordering = {0};
	progress("ordering");
	TRY(ordering_compute(view, &wishes, &ordering, err));
	progress_end();

	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	struct spelling_request request = spelling;
	request.binary = view->binary;
	request.functions = &ordering.functions;
	TRY(order_write(&request, destination.report.file, err));
	TRY(destination_commit(&destination, err));
	summarize(&ordering);
	return OF_OK;
}

static enum of_status write_call_graph(const struct module_profile *view,
				       const function_edge_array *edges,
				       const index_array *excluded, struct of_error *err)
{
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	struct call_graph_request request = {view->binary, edges, excluded, &printed_warnings};
	TRY(call_graph_write(&request, destination.report.file, err));
	return destination_commit(&destination, err);
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	SCOPED(emphasis) struct emphasis emphasis = {0};
	TRY(emphasis_init(&emphasis, call, err));
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, &emphasis.call, err));
	TRY(check_usage(&inputs, err));
	AUTO(binary) struct binary *old_binary = NULL;
	TRY(open_other_binary(old_binary_path, &old_binary, err));

	bool needs_edges = writes_call_graph || ordering_needs_edges(algorithm);
	SCOPED(call_edges) struct call_edges calls;
	call_edges_init(&calls);
	SCOPED(profile) struct profile profile = {0};
	TRY(emphasis_read(&emphasis, &profile, &inputs.request, needs_edges ? &calls.sink : NULL,
			  err));
	/* Only the binary shows where held-out functions lie, and the namesakes that did not run.
	 */
	struct module_choice choice = {.needs_file = holdout,
				       .prefers_file = budget != NOT_GIVEN,
				       .matching.old_binary = old_binary};
	SCOPED(module_profile) struct module_profile view = {0};
	TRY(module_profile_init(&view, &profile, &inputs.request, &choice, err));

	AUTO_FREE function_edge_array edges = {0};
	if (needs_edges)
		TRY(function_edges_find(&view, &calls, &edges, err));
	AUTO_FREE index_array excluded = {0};
	TRY(read_lists(&excluded_paths, &view, false, &excluded, err));
	return (writes_call_graph ? write_call_graph : write_order)(&view, &edges, &excluded, err);
}

const struct command generate_command = {
	.name = "generate",
	.summary = "turn traces into an order file",
	.operands = "TRACE...",
	.description =
		"Writes an order file for one module. With no --linker it has the portable form, "
		"which is the one to check in.\n"
		"One run gives first-call order. For several, `auto` tries `first-call` (the runs "
		"one after another), `grouped` (by the set of runs that call a function) and "
		"`balanced` (balanced partitioning), and takes the order that touches the fewest "
		"pages. `c3` is for the speed of a program that is already warm, and needs traces "
		"with calls.\n"
		"A trace that --weight or --phase names need not be given again.",
	.examples = EXAMPLES("orderfile generate start.trace -o app.order",
			     "orderfile generate --weight 10:start.trace *.trace -o app.order",
			     "orderfile generate --holdout 20 traces/ -o app.order",
			     "orderfile generate --algorithm c3 -b app callgrind.out -o app.order"),
	.options = OPTION_TABLES(options, emphasis_options, output_options, trace_options,
				 debug_file_options),
	.group = GROUP_ORDERING,
	.rank = 2,
	.most_operands = ANY_NUMBER,
	.run = run,
};
