#include "report/check.h"
#include "cli/checking.h"
#include "cli/destination.h"
#include "cli/inputs.h"
#include "jobs/product/check.h"
#include "report/product/product.h"

static const char *map_path, *order_dir;
static const char *format = "text";

static const struct option_spec options[] = {
	{"order-dir", 0, "DIR", "check each file under the PATHs that has an order in DIR",
	 .text = &order_dir},
	{"map", 0, "FILE",
	 "the binary's link map, which proves what cannot move; with --order-dir, a directory with "
	 "a NAME.map for each output NAME",
	 .text = &map_path, .file = INPUT_FILE},
	{"format", 0, NULL, "the form of the report (default: text)", .text = &format,
	 .choices = CHOICES("text", "json")},
	{0},
};

static enum of_status write_report(const struct check_result *result, struct of_error *err)
{
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	if (text_equals(format, "json"))
		report_check_json(&destination.report, result);
	else
		report_check_text(&destination.report, result, checking_most_names());
	return destination_commit(&destination, err);
}

static enum of_status check_product(const struct invocation *call, struct of_error *err)
{
	struct product_request request = {order_dir, call->operands, call->operand_count,
					  checking.old_binary_path};
	SCOPED(product_check_job) struct product_check_job job = {0};
	TRY(product_check_job_run(&job, command_context(), &request, &checking.limits,
				  (struct check_directories){checking.blocks, map_path}, err));
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	if (text_equals(format, "json"))
		report_product_check_json(&destination.report, &job.result);
	else
		report_product_check_text(&destination.report, &job.result, checking_most_names());
	TRY(destination_commit(&destination, err));
	return product_status(&job.result, err);
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	TRY(take_missing_bytes_limit(checking.old_binary_path, &checking.limits.max_missing_bytes,
				     err));
	if (order_dir)
		return check_product(call, err);
	TRY(require_order_and_binary("check", call, err));
	struct order_files files = {call->operands[0], call->operands[1], checking.old_binary_path,
				    .map = map_path, .blocks = checking.blocks};
	SCOPED(check_job) struct check_job job = {0};
	TRY(check_job_run(&job, command_context(), &files, &checking.limits, err));
	TRY(write_report(&job.result, err));
	return check_status_of(&job.result, err);
}

const struct command check_command = {
	.name = "check",
	.summary = "prove that a binary follows an order file, or say why not",
	.operands = ORDER_OPERANDS,
	.description = "Checks by address that the listed functions are in order and contiguous. "
		       "Aliases, folded code, same-named statics and the linker's thunks are "
		       "allowed for, and names are repaired as `link` repairs them. Every miss "
		       "gets a reason and a way out.\n"
		       "The exit status is 1 if the binary is not ordered, if too many names are "
		       "missing, or if nothing matches. Functions that cannot move, such as "
		       "_start, are reported and do not fail the check. If only a guess says so, "
		       "the pass is called unproven, and --max-misplaced makes it a failure.\n"
		       "With --order-dir, each PATH is a file or a directory, such as an install "
		       "tree. The limits hold for each file, and an order with no file fails. A "
		       "stripped file needs its debug file, under a PATH or by --debug-file; "
		       "without that the exit status is 2. --old-binary may name a directory.",
	.examples = EXAMPLES("orderfile check app.order app",
			     "orderfile check --order-dir orders staging/",
			     "orderfile check --map app.map --max-missing 5 app.order app"),
	.options =
		OPTION_TABLES(options, check_limit_options, checking_options, missing_bytes_options,
			      output_options, demangle_options, debug_file_options),
	.group = GROUP_ORDERING,
	.rank = 4,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.run = run,
};
