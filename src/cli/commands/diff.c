#include "report/diff.h"

#include "base/path.h"
#include "cli/destination.h"
#include "cli/inputs.h"
#include "jobs/product/diff.h"
#include "order/page_model.h"
#include "report/product/product.h"

static const char *old_binary_path, *new_binary_path, *format = "text";
static double max_churn = 100;
static uint64_t page_size = DEFAULT_PAGE_SIZE;

static const struct option_spec options[] = {
	{"old-binary", 0, "FILE", "the build that OLD was made for: adds bytes and size changes",
	 .text = &old_binary_path, .file = INPUT_FILE},
	{"new-binary", 0, "FILE",
	 "the build that NEW was made for: adds bytes and, if it is not ordered by NEW, the cost "
	 "of "
	 "keeping OLD in pages",
	 .text = &new_binary_path, .file = INPUT_FILE},
	{"max-churn", 0, "PERCENT",
	 "fail if more than this share of the names in either file was added or removed",
	 .percent = &max_churn},
	{"page-size", 0, "BYTES", "the page size for that cost (default: 4096)",
	 .bytes = &page_size},
	{"format", 0, NULL,
	 "the form of the report; markdown fits a review comment (default: text)", .text = &format,
	 .choices = CHOICES("text", "json", "markdown")},
	{0},
};

static enum of_status write_report(const struct diff_result *diff, struct of_error *err)
{
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	if (text_equals(format, "json"))
		report_diff_json(&destination.report, diff);
	else if (text_equals(format, "markdown"))
		report_diff_markdown(&destination.report, diff);
	else
		report_diff_text(&destination.report, diff);
	return destination_commit(&destination, err);
}

static enum of_status compare_products(const struct diff_files *directories, struct of_error *err)
{
	if (!path_is_directory(directories->old_order) ||
	    !path_is_directory(directories->new_order))
		return FAIL(err, OF_E_USAGE,
			    "%s and %s: only one is a directory; give two order files, or two "
			    "directories of them",
			    directories->old_order, directories->new_order);
	SCOPED(product_diff_job) struct product_diff_job job = {0};
	TRY(product_diff_job_run(&job, command_context(), directories, page_size, max_churn, err));
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	if (text_equals(format, "json"))
		report_product_diff_json(&destination.report, &job.result);
	else
		report_product_diff_text(&destination.report, &job.result,
					 text_equals(format, "markdown"));
	TRY(destination_commit(&destination, err));
	return product_status(&job.result, err);
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	TRY(page_size_check(page_size, err));
	if (text_equals(call->operands[0], "-") && text_equals(call->operands[1], "-"))
		return FAIL(err, OF_E_USAGE, "only one of OLD and NEW can be standard input");
	struct diff_files files = {call->operands[0], call->operands[1], old_binary_path,
				   new_binary_path};
	if (path_is_directory(files.old_order) || path_is_directory(files.new_order))
		return compare_products(&files, err);
	SCOPED(diff_job) struct diff_job job = {0};
	TRY(diff_job_run(&job, command_context(), &files, page_size, err));
	TRY(write_report(&job.result, err));
	return diff_check_churn(&job.result, max_churn, err);
}

const struct command diff_command = {
	.name = "diff",
	.summary = "compare two order files",
	.operands = "OLD NEW",
	.description = "Lists the functions that were added, removed, renamed and moved, and gives "
		       "the distance between the two orders: 0 if they are the same, about 33% for "
		       "a shuffle, 50% for a reversal. One function that went far is one move. The "
		       "files may be in different spellings.\n"
		       "Differences alone do not fail the command; --max-churn does. A renamed "
		       "function, such as one with a new Rust hash, is not churn.\n"
		       "OLD and NEW may be two order directories, and the binaries then the "
		       "directories of two builds. --max-churn holds for each module.",
	.examples = EXAMPLES("orderfile diff app.order fresh.order",
			     "orderfile diff orders fresh-orders",
			     "orderfile diff --new-binary app --max-churn 10 --format markdown "
			     "app.order fresh.order"),
	.options = OPTION_TABLES(options, output_options, demangle_options, debug_file_options),
	.group = GROUP_MAINTAINING,
	.rank = 2,
	.least_operands = 2,
	.most_operands = 2,
	.run = run,
};
