#include <inttypes.h>

#include "base/text.h"
#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "jobs/product/generate.h"
#include "order/algorithms/algorithm.h"
#include "order/write.h"

#define NOT_GIVEN UINT64_MAX
#define LARGEST_NUMBER 1000000000

static struct generate_options wanted;
static const char *linker, *map_path, *output_dir, *blocks_output;
static text_array weights, phases;
static uint64_t budget = NOT_GIVEN;

static const struct option_spec options[] = {
	{"output-dir", 0, "DIR", "write DIR/NAME.order for each module that ran, all or none",
	 .text = &output_dir},
	{"blocks-output", 0, "FILE",
	 "also write the list of the basic blocks that ran; with --output-dir, a directory for "
	 "NAME.blocks",
	 .output = &blocks_output},
	{"linker", 0, NULL, "write this linker's own spelling (default: portable)", .text = &linker,
	 .choices = order_format_names},
	{"map", 0, "FILE", "take exact section names from this link map", .text = &map_path,
	 .file = INPUT_FILE},
	{"algorithm", 0, NULL, "how to order the functions (default: auto)",
	 .text = &wanted.algorithm, .choices = algorithm_names},
	{"first", 0, "FILE", "put the functions that FILE lists first; may be repeated",
	 .list = &wanted.first, .file = INPUT_FILE},
	{"leave-out", 0, "FILE", "leave out the functions that FILE lists; may be repeated",
	 .list = &wanted.left_out, .file = INPUT_FILE},
	{"budget", 0, "BYTES", "list no more code than this, keeping what matters most",
	 .bytes = &budget},
	{"holdout", 0, "N", "train without N of the runs, evenly spread, and score on those",
	 .count = &wanted.holdout},
	{"call-graph", 0, NULL, "write a file for lld's --call-graph-ordering-file, not an order",
	 .flag = &wanted.wants_call_graph},
	{"old-binary", 0, "FILE", "the build that was traced, to repair names better for -b",
	 .text = &wanted.old_binary, .file = INPUT_FILE},
	{"weight", 0, "N:TRACE", "count TRACE N times; may be repeated", .list = &weights,
	 .file = NUMBERED_INPUT},
	{"phase", 0, "N:TRACE",
	 "put what only TRACE calls behind the earlier phases, of which start-up is 0; may be "
	 "repeated",
	 .list = &phases, .file = NUMBERED_INPUT},
	{0},
};

static enum of_status check_usage(const struct trace_inputs *inputs, struct of_error *err)
{
	if (inputs->request.path_count == 0)
		return FAIL(err, OF_E_USAGE,
			    "generate needs a TRACE; see `orderfile generate --help`");
	if (budget == 0)
		return FAIL(err, OF_E_USAGE, "--budget takes a size above 0, such as 512K");
	if (wanted.old_binary && !inputs->binary && !inputs->tree)
		return FAIL(err, OF_E_USAGE,
			    "--old-binary needs the new build too; name it with -b");
	if (output_dir && (destination_path() || map_path || wanted.wants_call_graph))
		return FAIL(
			err, OF_E_USAGE,
			"--output-dir goes with none of -o, --map and --call-graph, which are for "
			"one module; pick that with --module");
	if (blocks_output && wanted.wants_call_graph)
		return FAIL(err, OF_E_USAGE,
			    "--blocks-output goes with an order, not with --call-graph");
	if (text_equals(blocks_output, "-") &&
	    (!destination_path() || text_equals(destination_path(), "-")))
		return FAIL(err, OF_E_USAGE,
			    "--blocks-output and the order cannot share standard output; name a "
			    "file for one");
	bool other_linker = linker && !text_equals(linker, "lld");
	if (wanted.wants_call_graph &&
	    (other_linker || map_path || wanted.algorithm || wanted.first.count ||
	     budget != NOT_GIVEN || wanted.holdout))
		return FAIL(err, OF_E_USAGE,
			    "--call-graph leaves the order to lld, so it goes with no other linker "
			    "and none of --map, --algorithm, --first, --budget and --holdout; for "
			    "those, use --algorithm c3");
	return OF_OK;
}

static enum of_status parse_settings(const text_array *values, bool is_weight,
				     trace_setting_array *settings, struct of_error *err)
{
	const char *name = is_weight ? "weight" : "phase";
	ARRAY_EACH (value, *values) {
		struct trace_setting setting = {*value, 0, is_weight};
		if (!scan_decimal(&setting.path, &setting.number) || *setting.path++ != ':' ||
		    !*setting.path || setting.number < is_weight || setting.number > LARGEST_NUMBER)
			return FAIL(
				err, OF_E_USAGE,
				"--%s takes a whole number from %d to %d, a colon and a trace, as "
				"in 2:start.trace; not '%s'",
				name, is_weight, LARGEST_NUMBER, *value);
		TRY(ARRAY_PUSH(*settings, setting, err));
	}
	return OF_OK;
}

/* @name is that of one of several modules, or NULL. */
static void summarize(const char *name, const struct generate_job *job)
{
	const struct ordering *ordering = &job->ordering;
	size_t count = ordering->functions.count, objects = job->data.listed.count;
	say("%s%sordered %zu function%s with %s", name ? name : "", name ? ": " : "", count,
	    plural(count), ordering->algorithm);
	if (budget != NOT_GIVEN)
		say("they take %" PRIu64 " bytes of a budget of %" PRIu64
		    ", which left out %zu more",
		    ordering->bytes, budget, ordering->over_budget);
	for (size_t i = 0; wanted.holdout && i < SCORED_PAGE_SIZE_COUNT; i++)
		say("%" PRIu64 " KiB pages over the floor: %.3f on %zu held-out run%s (as linked: "
		    "%.3f), %.3f on the %zu trained on; area over the floor's: %.3f held out",
		    scored_page_sizes[i] >> 10, ordering->held_out.pages[i],
		    ordering->held_out.runs, plural(ordering->held_out.runs),
		    ordering->held_out_as_linked.pages[i], ordering->trained.pages[i],
		    ordering->trained.runs, ordering->held_out.area[i]);
	if (objects)
		say("%s%sordered %zu object%s of read-only data", name ? name : "",
		    name ? ": " : "", objects, plural(objects));
}

static void summarize_split(const char *which, const struct split_score *score)
{
	if (!score->runs)
		return;
	say("%zu %s run%s, on average: %.1f pages of 4 KiB with the split and %.1f without, where "
	    "the limit is %.1f; %.0f of %.0f blocks run in cold parts, and %.0f places need an "
	    "extra jump each time they run",
	    score->runs, which, plural(score->runs), score->pages, score->unsplit_pages,
	    score->limit, score->cold_blocks, score->blocks, score->seams);
	if (score->worse_runs)
		say("the split costs pages in %zu of them; record more scenarios, or order only "
		    "functions",
		    score->worse_runs);
}

static void summarize_blocks(const struct blocks_job *blocks)
{
	if (!blocks->text)
		return;
	say("the block list splits %zu of %zu function%s, keeping %" PRIu64
	    " bytes and moving %" PRIu64 " away",
	    blocks->split, blocks->listed, plural(blocks->listed), blocks->hot_bytes,
	    blocks->cold_bytes);
	if (blocks->parts)
		say("code that only some runs use goes into %zu further part%s, which the order "
		    "places",
		    blocks->parts, plural(blocks->parts));
	summarize_split("trained", &blocks->trained);
	summarize_split("held-out", &blocks->held_out);
}

/* The order and the block list are both written before either is put in place. */
static enum of_status write_files(const struct generate_job *job, struct of_error *err)
{
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	AUTO(output) struct output *blocks = NULL;
	if (blocks_output) {
		TRY(output_open(blocks_output, &blocks, err));
		fputs(job->blocks.text, blocks->file);
		TRY(output_close(blocks, err));
	}
	TRY(generate_job_write(job, linker, map_path, destination.report.file, err));
	TRY(destination_commit(&destination, err));
	return blocks ? output_commit(blocks, err) : OF_OK;
}

static enum of_status order_product(const struct generate_options *each, const char *tree,
				    struct of_error *err)
{
	struct product_generate_options request = {*each, tree, linker, output_dir, blocks_output};
	SCOPED(product_generate_job) struct product_generate_job job = {0};
	TRY(product_generate_job_run(&job, command_context(), &request, err));
	size_t files = 0;
	ARRAY_EACH (module, job.modules) {
		if (!module->has_order)
			continue;
		files += module->traced->names.count;
		ARRAY_EACH (name, module->traced->names)
			summarize(*name, &module->job);
		summarize_blocks(&module->job.blocks);
	}
	say("wrote %zu order file%s in %s", files, plural(files), output_dir);
	return OF_OK;
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	AUTO_FREE trace_setting_array settings = {0};
	TRY(parse_settings(&weights, true, &settings, err));
	TRY(parse_settings(&phases, false, &settings, err));
	SCOPED(trace_weights) struct trace_weights traces = {0};
	TRY(trace_weights_init(&traces, call->operands, call->operand_count, &settings, err));
	SCOPED(trace_inputs) struct trace_inputs inputs = {.takes_tree = output_dir != NULL};
	TRY(trace_inputs_open(&inputs,
			      &(struct invocation){.operands = traces.paths.items,
						   .operand_count = traces.paths.count},
			      err));
	TRY(check_usage(&inputs, err));
	struct generate_options request = wanted;
	request.traces = &inputs.request;
	request.weights = &traces;
	request.wants_blocks = blocks_output != NULL;
	request.budget = budget == NOT_GIVEN ? 0 : budget;
	if (output_dir)
		return order_product(&request, inputs.tree, err);
	SCOPED(generate_job) struct generate_job job = {0};
	TRY(generate_job_run(&job, command_context(), &request, err));
	TRY(write_files(&job, err));
	if (!wanted.wants_call_graph)
		summarize(NULL, &job);
	summarize_blocks(&job.blocks);
	return OF_OK;
}

const struct command generate_command = {
	.name = "generate",
	.summary = "turn traces into an order file",
	.operands = "TRACE...",
	.description =
		"Writes an order file for one module. With no --linker it has the portable form, "
		"which is the one to check in.\n"
		"With --output-dir it writes one for each program and library that ran, for `link "
		"--order-dir`. NAME is the file's name, less the numbers after .so. Other files in "
		"DIR stay as they are. -b and --old-binary may then name the directories of whole "
		"builds.\n"
		"One run gives first-call order. For several, `auto` tries `first-call` (the runs "
		"one after another), `grouped` (by the set of runs that call a function) and "
		"`balanced` (balanced partitioning), and takes the order that touches the fewest "
		"pages. `c3` is for the speed of a program that is already warm, and needs traces "
		"with calls.\n"
		"A trace that --weight or --phase names need not be given again.",
	.examples =
		EXAMPLES("orderfile generate start.trace -o app.order",
			 "orderfile generate --output-dir orders start.trace",
			 "orderfile generate start.trace -o app.order --blocks-output app.blocks",
			 "orderfile generate --weight 10:start.trace *.trace -o app.order",
			 "orderfile generate --holdout 20 traces/ -o app.order",
			 "orderfile generate --algorithm c3 -b app callgrind.out -o app.order"),
	.options = OPTION_TABLES(options, output_options, trace_options, debug_file_options),
	.group = GROUP_ORDERING,
	.rank = 2,
	.most_operands = ANY_NUMBER,
	.run = run,
};
