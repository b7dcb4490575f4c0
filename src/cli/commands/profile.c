#include "cli/destination.h"
#include "cli/inputs.h"
#include "profile/module_pick.h"
#include "report/flat_profile.h"

#define QTOOLS_MEGAHERTZ 200

static const char *format = "text";
static double megahertz;

static const struct option_spec options[] = {
	{"format", 0, NULL,
	 "the form of the profile; qtools is that of the emulator's profile_trace (default: text)",
	 .text = &format, .choices = CHOICES("text", "json", "qtools")},
	{"mhz", 0, "NUMBER", "the clock that turns cycles into seconds (default for qtools: 200)",
	 .number = &megahertz},
	{0},
};

/* Leaves *@chosen NULL unless -b has to pick the module. */
static enum of_status read_costs(const struct trace_request *request, struct profile *profile,
				 struct flat_costs *costs, bool **chosen, struct of_error *err)
{
	bool picks_by_binary = request->binary && !request->search.pattern;
	TRY(picks_by_binary ? profile_read(profile, request, &costs->sink, err)
			    : traces_read(request, &profile->catalog, &costs->sink, err));
	TRY(run_tally_check(&costs->runs, NEED_COSTS, request->warnings, err));
	if (!picks_by_binary)
		return OF_OK;
	AUTO(matcher) struct matcher *matcher = NULL;
	TRY(matcher_create(request->binary, &(struct match_options){0}, &matcher, err));
	TRY(ALLOCATE(*chosen, profile->catalog.modules.count, err));
	return modules_pick_like(profile, request->binary, matcher, *chosen, err);
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, call, err));
	inputs.filter.only_module = inputs.request.search.pattern;
	if (text_equals(format, "qtools"))
		inputs.filter.overlap = OVERLAP_KEEPS;
	SCOPED(profile) struct profile profile = {0};
	SCOPED(flat_costs) struct flat_costs costs;
	flat_costs_init(&costs);
	AUTO_FREE bool *chosen = NULL;
	TRY(read_costs(&inputs.request, &profile, &costs, &chosen, err));

	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	struct report *report = &destination.report;
	SCOPED(flat_profile) struct flat_profile flat = {0};
	TRY(flat_profile_init(&flat, &costs, &profile.catalog, chosen, report->demangles, err));
	if (!flat.rows.count)
		TRY(trace_inputs_explain_nothing(&inputs, err));
	if (text_equals(format, "json"))
		report_flat_profile_json(report, &flat);
	else if (text_equals(format, "qtools"))
		report_flat_profile_qtools(report, &flat,
					   megahertz > 0 ? megahertz : QTOOLS_MEGAHERTZ);
	else
		report_flat_profile_text(report, &flat, megahertz);
	return destination_commit(&destination, err);
}

const struct command profile_command = {
	.name = "profile",
	.summary = "show each function's own time and its calls",
	.operands = "TRACE... [KERNEL]",
	.description = "Lists functions by their own time, cycles or samples, highest first, with "
		       "percent, running percent and calls. A k marks the kernel's. With -b or "
		       "--module it lists one module only.\n"
		       "It needs more than first calls: a log of the runtime's full mode, an "
		       "emulator trace, or another profiler's output. An ELF file after an "
		       "emulator trace is its kernel.",
	.examples = EXAMPLES("orderfile profile logs/",
			     "orderfile profile --lump :kernel --exclude 'std::*' perf.txt",
			     "orderfile profile --format qtools -r symbols boot-trace vmlinux"),
	.options = OPTION_TABLES(options, output_options, demangle_options, trace_options,
				 debug_file_options),
	.group = GROUP_INSPECTING,
	.rank = 3,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.run = run,
};
