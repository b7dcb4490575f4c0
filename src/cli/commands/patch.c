#include "report/patch.h"

#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "linker/spelling.h"

enum {
	NAMES_SHOWN = 10 /* of each outcome */
};

static struct spelling_request spelling = {.warnings = &printed_warnings};
static const char *clones, *old_binary_path, *report_path, *format = "text";
static double max_missing = 100;

static const struct option_spec options[] = {
	{"linker", 0, NULL, "write this linker's own spelling (default: portable)",
	 .text = &spelling.linker, .choices = spelling_names},
	{"map", 0, "FILE", "take exact section names from this link map of BINARY",
	 .text = &spelling.map_path},
	{"clones", 0, NULL,
	 "whether a name always brings its family, or only when it is gone (default: all, less "
	 "those that --old-binary had too)",
	 .text = &clones, .choices = CHOICES("all", "listed")},
	{"old-binary", 0, "FILE",
	 "the build that ORDER was made for, to tell like-named functions apart by their code",
	 .text = &old_binary_path},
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

static void summarize(const struct patch_summary *summary, bool demangles, bool has_report)
{
	const struct resolved_order *resolved = summary->resolved;
	SCOPED(report) struct report report = {.file = stderr, .demangles = demangles};
	report_patch_statistics(stderr, summary);
	report_patch_problems(&report, summary, has_report ? 0 : NAMES_SHOWN);
	ARRAY_EACH (section, resolved->shared_sections)
		warnings_add(&printed_warnings,
			     "%s: %s names no single function, and is left out; patch the portable "
			     "form to keep what is in it",
			     resolved->order->path, *section);
	if (resolved->functions.count == 0)
		warnings_add(
			&printed_warnings,
			"%s: names no function of %s, so the result orders nothing; check that "
			"the two belong together",
			resolved->order->path, resolved->binary->path);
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

static enum of_status write_results(const struct resolved_order *resolved, struct of_error *err)
{
	struct patch_summary summary = patch_summarize(resolved);
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));

	summarize(&summary, destination.report.demangles, report_path || report_is_output());
	if (report_is_output()) {
		report_patch_json(&destination.report, &summary);
		TRY(destination_commit(&destination, err));
		return patch_check_missing(resolved, max_missing, err);
	}
	if (report_path)
		TRY(write_report_file(&summary, destination.report.demangles, err));
	TRY(patch_check_missing(resolved, max_missing, err));
	struct spelling_request request = spelling;
	request.binary = resolved->binary;
	request.functions = &resolved->functions;
	TRY(order_write(&request, destination.report.file, err));
	return destination_commit(&destination, err);
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	AUTO(order) struct order *order = NULL;
	TRY(order_read(call->operands[0], &order, err));
	AUTO(binary) struct binary *binary = NULL;
	TRY(open_main_binary(call->operands[1], &binary, err));
	AUTO(binary) struct binary *old_binary = NULL;
	TRY(open_other_binary(old_binary_path, &old_binary, err));

	struct resolve_options resolving = {.matching.old_binary = old_binary,
					    .clones = chosen_clones(),
					    .follows_aliases = true};
	SCOPED(resolved_order) struct resolved_order resolved = {0};
	TRY(order_resolve(order, binary, &resolving, &resolved, err));
	return write_results(&resolved, err);
}

static bool may_update(const char *option, size_t operand)
{
	return !option && operand == 0 && !report_is_output();
}

const struct command patch_command = {
	.name = "patch",
	.summary = "carry an order file over to another build",
	.operands = "ORDER BINARY",
	.description = "Writes ORDER again in the names of BINARY. Each name brings its family "
		       "(the compiler's clones of it) and every alias at those addresses. ORDER "
		       "may be in any spelling, so this also converts between linkers.\n"
		       "A name that BINARY lacks is repaired where the answer is clear: a changed "
		       "compiler suffix, Rust hash or C++ parameter list. Every name ends as "
		       "exact, repaired, ambiguous or gone. Standard error gets the counts and the "
		       "first names of each kind.",
	.examples = EXAMPLES("orderfile patch app.order app -o app.order",
			     "orderfile patch --old-binary v1/app --max-missing 5 app.order v2/app",
			     "orderfile patch --linker lld app.order app -o app.symbols"),
	.options = OPTION_TABLES(options, output_options, demangle_options, debug_file_options),
	.group = GROUP_MAINTAINING,
	.rank = 1,
	.least_operands = 2,
	.most_operands = 2,
	.may_update = may_update,
	.run = run,
};
