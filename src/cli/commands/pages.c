#include "report/pages.h"

#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "jobs/product/pages.h"
#include "profile/module_pick.h"
#include "report/product/product.h"

static const char *format = "text", *order_path, *order_dir, *map_path, *blocks;
static double max_over_floor; /* 0 if there is no gate */
static uint64_t page_size = DEFAULT_PAGE_SIZE;

static const struct option_spec options[] = {
	{"order", 0, "ORDER", "also predict the pages after a link with this order file",
	 .text = &order_path, .file = INPUT_FILE},
	{"order-dir", 0, "DIR", "predict them for every module, with the orders in DIR",
	 .text = &order_dir},
	{"blocks", 0, "FILE",
	 "predict the pages of blocks with this block list too; with --order-dir, a directory of "
	 "them",
	 .text = &blocks, .file = INPUT_FILE},
	{"max-over-floor", 0, "RATIO",
	 "fail if a run touches more than this many times its floor, such as 1.2",
	 .number = &max_over_floor},
	{"map", 0, "FILE", "learn from the binary's link map which code cannot move",
	 .text = &map_path, .file = INPUT_FILE},
	{"page-size", 0, "BYTES",
	 "the page size of the map and of `pages` and `floor` in JSON (default: 4096)",
	 .bytes = &page_size},
	{"format", 0, NULL, "the form of the report (default: text)", .text = &format,
	 .choices = CHOICES("text", "json")},
	{0},
};

static enum of_status count_product(struct profile *profile, const char *tree, struct of_error *err)
{
	struct product_pages_options wanted = {profile, tree, order_dir, page_size, blocks};
	SCOPED(product_pages_job) struct product_pages_job job = {0};
	TRY(product_pages_job_run(&job, command_context(), &wanted, err));
	ARRAY_EACH (module, job.result.modules)
		if (module->problem)
			warnings_add(&printed_warnings, "left out of the total: %s",
				     module->problem);

	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	if (text_equals(format, "json"))
		report_product_pages_json(&destination.report, &job.result);
	else
		report_product_pages_text(&destination.report, &job.result);
	TRY(destination_commit(&destination, err));
	return max_over_floor > 0 ? product_pages_job_check(&job, max_over_floor, err) : OF_OK;
}

static enum of_status count_binary(struct profile *profile, struct of_error *err)
{
	struct pages_options wanted = {profile, .order = order_path, map_path, page_size, blocks};
	SCOPED(pages_job) struct pages_job job = {0};
	TRY(pages_job_run(&job, command_context(), &wanted, err));
	if (map_path && job.prediction.unmoved)
		say("%s: %zu of its functions cannot move; `orderfile check --map` says why",
		    job.inputs.order->path, job.prediction.unmoved);

	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	struct pages_report pages = {&job.linked, order_path ? &job.predicted : NULL, order_path,
				     job.prediction.assumes_function_sections,
				     job.prediction.unmoved};
	if (text_equals(format, "json"))
		report_pages_json(&destination.report, &pages);
	else
		report_pages_text(&destination.report, &pages);
	TRY(destination_commit(&destination, err));
	if (max_over_floor <= 0)
		return OF_OK;
	TRY(pages_check_floor(order_path ? &job.predicted : &job.linked, max_over_floor,
			      order_path ? order_path : job.view.binary->path, err));
	return order_path ? pages_job_check_prediction(&job, err) : OF_OK;
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	TRY(page_size_check(page_size, err));
	if (map_path && !order_path)
		return FAIL(err, OF_E_USAGE, "--map serves only a prediction; add --order ORDER");
	if (blocks && !order_path && !order_dir)
		return FAIL(
			err, OF_E_USAGE,
			"--blocks serves only a prediction; add --order ORDER or --order-dir DIR");
	SCOPED(trace_inputs) struct trace_inputs inputs = {.takes_tree = true};
	TRY(trace_inputs_open(&inputs, call, err));
	if (order_path && (order_dir || inputs.tree))
		return FAIL(err, OF_E_USAGE,
			    "--order is for one binary; for a whole build, give --order-dir alone");
	SCOPED(profile) struct profile profile = {0};
	TRY(profile_read(&profile, &inputs.request, NULL, err));
	bool is_product = order_dir || inputs.tree;
	if (!is_product && !inputs.binary && !order_path) {
		/* A report may take files of one name for builds of one module. A gate may not. */
		if (max_over_floor > 0)
			TRY(modules_ran_in_several_files(&profile, &is_product, err));
		is_product |= modules_are_several(&profile);
	}
	if (is_product)
		return count_product(&profile, inputs.tree, err);
	return count_binary(&profile, err);
}

const struct command pages_command = {
	.name = "pages",
	.summary = "count the code pages that traces touch, or would with an order file",
	.operands = "TRACE...",
	.description =
		"Counts the pages of code that each run touches, at 4, 16 and 64 KiB, and draws a "
		"map of them. The floor is what ordering whole functions aims at: the bytes of the "
		"functions that ran, divided by the page size and rounded up. If the trace has "
		"basic "
		"blocks, their pages are counted too, against the limit, which is the same for the "
		"bytes of the blocks that ran.\n"
		"With --order it also predicts the pages after a link with that order, without "
		"linking. That takes every function to have a section of its own, unless --map or "
		"the "
		"binary shows otherwise.\n"
		"A trace still applies to a relinked binary: name that with -b.\n"
		"If several modules ran, if -b names a directory, or with --order-dir, there is a "
		"line for each module and a total.\n"
		"--max-over-floor judges each run at --page-size: its total over the modules, and "
		"the prediction if there is one. The exit status is 1 if a run is over it.",
	.examples = EXAMPLES("orderfile pages -b app start.trace",
			     "orderfile pages -b staging/ --max-over-floor 1.2 start.trace",
			     "orderfile pages --order app.order --page-size 16K *.trace"),
	.options = OPTION_TABLES(options, output_options, trace_options, debug_file_options),
	.group = GROUP_ORDERING,
	.rank = 5,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.run = run,
};
