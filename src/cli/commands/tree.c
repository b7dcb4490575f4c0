#include "cli/destination.h"
#include "cli/inputs.h"
#include "report/call_tree.h"

static const char *format = "text";
static double threshold;

static const struct option_spec options[] = {
	{"format", 0, NULL, "the form of the tree; folded is for flame graphs (default: text)",
	 .text = &format, .choices = CHOICES("text", "json", "folded", "gem5")},
	{"threshold", 0, "PERCENT", "leave out paths with less than this share of the total",
	 .percent = &threshold},
	{0},
};

/* The simulator sorts by address and never demangles. */
static enum of_status write_gem5(struct report *report, const struct call_tree *tree,
				 const struct flat_costs *costs, struct of_error *err)
{
	struct tree_options shape = {.threshold = threshold, .sorts_by_address = true};
	SCOPED(tree_listing) struct tree_listing listing = {0};
	TRY(tree_listing_init(&listing, tree, &shape, err));
	SCOPED(flat_profile) struct flat_profile flat = {0};
	TRY(flat_profile_init(&flat, costs, tree->catalog, NULL, false, err));
	return report_tree_gem5(report, &listing, &flat, err);
}

static enum of_status write_tree(struct report *report, const struct call_tree *tree,
				 struct of_error *err)
{
	struct tree_options shape = {.threshold = threshold, .demangles = report->demangles};
	SCOPED(tree_listing) struct tree_listing listing = {0};
	TRY(tree_listing_init(&listing, tree, &shape, err));
	if (text_equals(format, "folded"))
		return report_tree_folded(report, &listing, err);
	if (text_equals(format, "json"))
		report_tree_json(report, &listing);
	else
		report_tree_text(report, &listing);
	return OF_OK;
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, call, err));
	inputs.filter.only_module = inputs.request.search.pattern;
	SCOPED(catalog) struct catalog catalog = {0};
	SCOPED(call_tree) struct call_tree tree = {0};
	TRY(call_tree_init(&tree, &catalog, err));
	SCOPED(flat_costs) struct flat_costs costs;
	flat_costs_init(&costs);
	bool is_gem5 = text_equals(format, "gem5");
	tree.also = is_gem5 ? &costs.sink : NULL;
	TRY(traces_read(&inputs.request, &catalog, &tree.sink, err));
	TRY(run_tally_check(&tree.runs, NEED_STACKS, inputs.request.warnings, err));
	if (tree.nodes.count == 1)
		TRY(trace_inputs_explain_nothing(&inputs, err));

	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	TRY(is_gem5 ? write_gem5(&destination.report, &tree, &costs, err)
		    : write_tree(&destination.report, &tree, err));
	return destination_commit(&destination, err);
}

const struct command tree_command = {
	.name = "tree",
	.summary = "show the call tree, or write it for a flame graph",
	.operands = "TRACE... [KERNEL]",
	.description = "Shows each distinct path of calls, over all threads and runs, with its own "
		       "cost, its total with everything that it called, and its calls. An address "
		       "with no symbol is kept as an address. Here -b only gives symbols; --module "
		       "keeps one module.\n"
		       "It needs every call or sampled stacks: a log of the runtime's full mode, "
		       "an emulator trace, or another profiler's output.",
	.examples = EXAMPLES("orderfile tree --threshold 1 logs/",
			     "orderfile tree --format folded logs/ | flamegraph.pl >start.svg"),
	.options = OPTION_TABLES(options, output_options, demangle_options, trace_options,
				 debug_file_options),
	.group = GROUP_INSPECTING,
	.rank = 4,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.run = run,
};
