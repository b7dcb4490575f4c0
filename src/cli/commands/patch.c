#include "report/patch.h"

#include "cli/checking.h"
#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "jobs/product/patch.h"
#include "order/write.h"
#include "report/product/product.h"

enum {
	NAMES_SHOWN = 10 /* of each outcome */
};

static const char *linker, *map_path, *order_dir, *output_dir;
static const char *clones, *old_binary_path, *report_path, *format = "text";
static double max_missing = DECAY_NO_LIMIT;

static const struct option_spec options[] = {
	{"order-dir", 0, "DIR", "carry each order in DIR over to its file under the PATHs",
	 .text = &order_dir},
	{"output-dir", 0, "DIR", "write those orders to DIR, all or none; it may be the same one",
	 .text = &output_dir},
	{"linker", 0, NULL, "write this linker's own spelling (default: portable)", .text = &linker,
	 .choices = order_format_names},
	{"map", 0, "FILE", "take exact section names from this link map of BINARY",
	 .text = &map_path, .file = INPUT_FILE},
	{"clones", 0, NULL,
	 "whether a name always brings its family, or only when it is gone (default: all, less "
	 "those that --old-binary had too)",
	 .text = &clones, .choices = CHOICES("all", "listed")},
	{"old-binary", 0, "FILE",
	 "the build that ORDER was made for, to tell like-named functions apart by their code",
	 .text = &old_binary_path, .file = INPUT_FILE},
	{"max-missing", 0, "PERCENT",
	 "fail, and write no order file, if more of the names than this are missing",
	 .percent = &max_missing},
	{"report", 0, "FILE", "write what became of every name to FILE", .output = &report_path},
	{"format", 0, NULL,
	 "the form of that report; json without --report writes it in place of the order file "
	 "(default: text)",
	 .text = &format, .choices = CHOICES("text", "json")},
	{0},
};

static bool report_is_output(void)
{
	return !report_path && text_equals(format, "json");
}

static enum clones chosen_clones(void)
{
	if (!clones)
		return old_binary_path ? CLONES_NEW : CLONES_ALL;
	return text_equals(clones, "all") ? CLONES_ALL : CLONES_LISTED;
}

static enum of_status write_report_file(const struct patch_summary *summary, bool demangles,
					struct of_error *err)
{
	AUTO(output) struct output *output = NULL;
	TRY(output_open(report_path, &output, err));
	SCOPED(report) struct report report = {.file = output->file, .demangles = demangles};
	if (text_equals(format, "json"))
		report_patch_json(&report, summary);
	else
		report_patch_text(&report, summary);
	return output_commit(output, err);
}

static enum of_status write_results(const struct patch_job *job, struct of_error *err)
{
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	SCOPED(report)
	struct report brief = {.file = stderr, .demangles = destination.report.demangles};
	report_patch_statistics(stderr, &job->summary);
	report_patch_problems(&brief, &job->summary,
			      report_path || report_is_output() ? 0 : NAMES_SHOWN);
	patch_job_warn(job);
	if (report_is_output()) {
		report_patch_json(&destination.report, &job->summary);
		TRY(destination_commit(&destination, err));
		return patch_job_status(job, err);
	}
	if (report_path)
		TRY(write_report_file(&job->summary, brief.demangles, err));
	TRY(patch_job_write(job, linker, map_path, destination.report.file, err));
	return destination_commit(&destination, err);
}

static enum of_status patch_product(const struct invocation *call, const struct patch_options *each,
				    struct of_error *err)
{
	if (map_path || report_path)
		return FAIL(err, OF_E_USAGE,
			    "--map and --report are for one binary; with --order-dir the report is "
			    "the output, which -o sends to a file");
	struct product_request request = {order_dir, call->operands, call->operand_count,
					  old_binary_path};
	SCOPED(product_patch_job) struct product_patch_job job = {0};
	TRY(product_patch_job_run(&job, command_context(), &request, each, err));
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	if (output_dir && product_count_failures(&job.result) == 0)
		TRY(product_patch_job_write(&job, output_dir, linker, err));
	if (text_equals(format, "json"))
		report_product_patch_json(&destination.report, &job.result);
	else
		report_product_patch_text(&destination.report, &job.result);
	TRY(destination_commit(&destination, err));
	if (!output_dir)
		say("this is only a report; add --output-dir to write the orders");
	return product_status(&job.result, err);
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	struct patch_options wanted = {
		{call->operands[0], call->operands[1], .old_binary = old_binary_path},
		chosen_clones(),
		max_missing,
		DECAY_NO_LIMIT};
	TRY(take_missing_bytes_limit(old_binary_path, &wanted.max_missing_bytes, err));
	if (order_dir)
		return patch_product(call, &wanted, err);
	if (output_dir)
		return FAIL(err, OF_E_USAGE,
			    "--output-dir needs --order-dir; for one order, use -o");
	TRY(require_order_and_binary("patch", call, err));
	SCOPED(patch_job) struct patch_job job = {0};
	TRY(patch_job_run(&job, command_context(), &wanted, err));
	return write_results(&job, err);
}

static bool may_update(const char *option, size_t operand)
{
	return !option && operand == 0 && !order_dir && !report_is_output();
}

const struct command patch_command = {
	.name = "patch",
	.summary = "carry an order file over to another build",
	.operands = ORDER_OPERANDS,
	.description = "Writes ORDER again in the names of BINARY. Each name brings its family "
		       "(the compiler's clones of it) and every alias at those addresses. ORDER "
		       "may be in any spelling, so this also converts between linkers.\n"
		       "A name that BINARY lacks is repaired where the answer is clear: a changed "
		       "compiler suffix, Rust hash or C++ parameter list. Every name ends as "
		       "exact, repaired, ambiguous or gone. Standard error gets the counts and the "
		       "first names of each kind.\n"
		       "With --order-dir, each PATH is a file or a directory of the new build, and "
		       "--old-binary may name a directory. The output is a report, and "
		       "--output-dir gets the orders. The limits hold for each file.",
	.examples = EXAMPLES("orderfile patch app.order app -o app.order",
			     "orderfile patch --old-binary v1/app --max-missing 5 app.order v2/app",
			     "orderfile patch --order-dir orders --output-dir orders staging/",
			     "orderfile patch --linker lld app.order app -o app.symbols"),
	.options = OPTION_TABLES(options, missing_bytes_options, output_options, demangle_options,
				 debug_file_options),
	.group = GROUP_MAINTAINING,
	.rank = 1,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.may_update = may_update,
	.run = run,
};
