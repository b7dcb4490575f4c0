#include <inttypes.h>

#include "analysis/coverage/groups.h"
#include "report/coverage/coverage.h"
#include "report/coverage/never_run.h"
#include "report/source.h"

enum {
	LARGEST_SHOWN = 25
};

const char *const coverage_arrangements[] = {"name", "size", "module", "file", "directory", NULL};

const char *const coverage_change_headings[CHANGE_KIND_COUNT] = {
	[CHANGE_NO_LONGER_COVERED] = "No longer covered",
	[CHANGE_NEW_AND_NEVER_RUN] = "New and never run",
	[CHANGE_NEWLY_COVERED] = "Newly covered",
	[CHANGE_REMOVED] = "Removed",
};

struct writing {
	struct report *report;
	FILE *file;
	const struct coverage_report *what;
	const struct coverage *coverage;
};

static void print_table_heading(FILE *file, const char *last)
{
	fprintf(file, "%9s %9s %6s  %11s %11s %6s  %s\n", "functions", "ran", "", "bytes", "ran",
		"", last);
}

static void print_totals(FILE *file, const struct coverage_totals *totals, const char *label)
{
	fprintf(file, "%9" PRIu64 " %9" PRIu64 " %5.1f%%  %11" PRIu64 " %11" PRIu64 " %5.1f%%  ",
		totals->functions, totals->covered,
		coverage_percent_shown(totals->covered, totals->functions), totals->bytes,
		totals->covered_bytes,
		coverage_percent_shown(totals->covered_bytes, totals->bytes));
	print_safely(file, label);
	fputc('\n', file);
}

/* @module is NULL where it goes without saying. */
static void print_function(const struct writing *writing, const struct coverage_function *row,
			   const struct module *module)
{
	fprintf(writing->file, "%9" PRIu64 "  ", row->size);
	report_print_name(writing->report, row->function->name);
	if (row->source.file) {
		fputs("  ", writing->file);
		report_print_source(writing->file, &row->source);
	}
	if (module) {
		fputs("  in ", writing->file);
		print_safely(writing->file, module->path);
	}
	fputc('\n', writing->file);
}

static const struct module *module_to_show(const struct coverage *coverage,
					   const struct coverage_function *row)
{
	return coverage->modules.count > 1 ? &coverage->modules.items[row->module].module : NULL;
}

static void print_heading(FILE *file, const char *heading, uint64_t count, uint64_t bytes)
{
	fprintf(file, "\n%s: %" PRIu64 " function%s, %" PRIu64 " byte%s\n", heading, count,
		plural(count), bytes, plural(bytes));
}

/* With a @baseline, the rows are its own. */
static void print_list(const struct writing *writing, const char *heading,
		       const coverage_function_list *list, const struct baseline *baseline)
{
	uint64_t bytes = 0;
	ARRAY_EACH (row, *list)
		bytes += (*row)->size;
	print_heading(writing->file, heading, list->count, bytes);
	if (writing->what->totals_only)
		return;
	ARRAY_EACH (row, *list) {
		size_t modules =
			baseline ? baseline->modules.count : writing->coverage->modules.count;
		print_function(writing, *row,
			       modules > 1 ? coverage_module_of(writing->coverage, baseline, *row)
					   : NULL);
	}
}

static void print_never_run_in(const struct writing *writing, const struct coverage_group *group,
			       enum coverage_grouping grouping)
{
	for (size_t i = 0; i < group->totals.functions; i++) {
		const struct coverage_function *row = group->functions[i];
		if (row->state == RUN_NEVER)
			print_function(writing, row,
				       grouping == GROUP_BY_MODULE
					       ? NULL
					       : module_to_show(writing->coverage, row));
	}
}

static const char *group_label(const struct coverage_group *group)
{
	return group->path ? group->path : "(no debug information)";
}

static enum of_status print_groups(const struct writing *writing, enum coverage_grouping grouping,
				   struct of_error *err)
{
	FILE *file = writing->file;
	SCOPED(coverage_groups) struct coverage_groups groups = {0};
	TRY(coverage_groups_make(&groups, writing->coverage, grouping, err));
	if (grouping != GROUP_BY_MODULE) {
		fputc('\n', file);
		print_table_heading(file, writing->what->by);
		ARRAY_EACH (group, groups.list)
			print_totals(file, &group->totals, group_label(group));
	}
	ARRAY_EACH (group, groups.list) {
		if (writing->what->totals_only || !never_run_count(&group->totals))
			continue;
		fprintf(file, "\n%s, in ", never_run_heading(writing->coverage));
		print_safely(file, group_label(group));
		fputs(":\n", file);
		print_never_run_in(writing, group, grouping);
	}
	return OF_OK;
}

static uint64_t bytes_in_state(const struct coverage *coverage, enum run_state state)
{
	uint64_t bytes = 0;
	ARRAY_EACH (row, coverage->functions)
		bytes += row->state == state ? row->size : 0;
	return bytes;
}

/* Without --by, only the first few are named. */
static void print_state(const struct writing *writing, const char *heading, enum run_state state,
			uint64_t count)
{
	if (count == 0)
		return;
	print_heading(writing->file, heading, count, bytes_in_state(writing->coverage, state));
	if (writing->what->totals_only)
		return;
	uint64_t shown = 0;
	ARRAY_EACH (row, writing->coverage->functions)
		if (row->state == state && (writing->what->by || shown < LARGEST_SHOWN)) {
			print_function(writing, row, module_to_show(writing->coverage, row));
			shown++;
		}
	if (shown < count)
		fprintf(writing->file, "and %" PRIu64 " more; `--by name` lists them all\n",
			count - shown);
}

static enum of_status print_never_run(const struct writing *writing, struct of_error *err)
{
	const struct coverage *coverage = writing->coverage;
	const char *by = writing->what->by;
	if (text_equals(by, "module"))
		return print_groups(writing, GROUP_BY_MODULE, err);
	if (text_equals(by, "file"))
		return print_groups(writing, GROUP_BY_FILE, err);
	if (text_equals(by, "directory"))
		return print_groups(writing, GROUP_BY_DIRECTORY, err);

	uint64_t count = never_run_count(&coverage->totals);
	print_heading(writing->file, never_run_heading(coverage), count,
		      bytes_in_state(coverage, RUN_NEVER));
	if (writing->what->totals_only)
		return OF_OK;
	AUTO_FREE coverage_function_list list = {0};
	if (text_equals(by, "name"))
		TRY(never_run_by_name(coverage, writing->report, false, &list, err));
	else
		TRY(never_run_by_size(coverage, by ? SIZE_MAX : LARGEST_SHOWN, &list, err));
	ARRAY_EACH (row, list)
		print_function(writing, *row, module_to_show(coverage, *row));
	if (list.count < count)
		fprintf(writing->file, "and %" PRIu64 " smaller; `--by size` lists them all\n",
			count - list.count);
	return OF_OK;
}

static void print_changes(const struct writing *writing, const struct coverage_changes *changes)
{
	for (size_t kind = 0; kind < CHANGE_KIND_COUNT; kind++)
		print_list(writing, coverage_change_headings[kind], &changes->lists[kind],
			   kind == CHANGE_REMOVED ? changes->baseline : NULL);
	if (changes->has_flaky_list)
		print_list(writing, FLAKY_HEADING, &changes->flaky, NULL);
	ARRAY_EACH (module, changes->idle_modules) {
		fputs("\nNo longer runs: ", writing->file);
		print_safely(writing->file, writing->coverage->modules.items[*module].title);
		fputc('\n', writing->file);
	}
}

static void print_order_fit(const struct writing *writing, const struct order_fit *fit)
{
	FILE *file = writing->file;
	const struct coverage_totals *all = &writing->coverage->totals, *listed = &fit->listed;
	fputc('\n', file);
	print_safely(file, fit->order->path);
	fprintf(file,
		" lists %" PRIu64 " of the %" PRIu64 " functions (%.1f%%) and %" PRIu64
		" of the %" PRIu64 " bytes (%.1f%%),\nand %" PRIu64 " of the %" PRIu64
		" functions that ran (%.1f%%).\n",
		listed->functions, all->functions,
		coverage_percent_shown(listed->functions, all->functions), listed->bytes,
		all->bytes, coverage_percent_shown(listed->bytes, all->bytes), listed->covered,
		all->covered, coverage_percent_shown(listed->covered, all->covered));
	print_list(writing, "Ran but not listed", &fit->ran_unlisted, NULL);
	print_list(writing,
		   writing->coverage->is_complete ? "Listed but never ran" : "Listed but not seen",
		   &fit->listed_never_run, NULL);
	fprintf(file, "\nListed but not in the binary: %zu name%s\n", fit->missing.count,
		plural(fit->missing.count));
	if (writing->what->totals_only)
		return;
	ARRAY_EACH (name, fit->missing) {
		fprintf(file, "%9s  ", "");
		report_print_name(writing->report, *name);
		fputc('\n', file);
	}
}

enum of_status report_coverage_text(struct report *report, const struct coverage_report *what,
				    struct of_error *err)
{
	const struct coverage *coverage = what->coverage;
	struct writing writing = {report, report->file, what, coverage};
	print_table_heading(report->file, "module");
	ARRAY_EACH (module, coverage->modules)
		if (module->totals.functions)
			print_totals(report->file, &module->totals, module->title);
	ARRAY_EACH (file, coverage->unreadable) {
		fprintf(report->file, "%-58s  ", "cannot be counted");
		print_safely(report->file, file->path);
		fputc('\n', report->file);
	}
	if (coverage->modules.count > 1)
		print_totals(report->file, &coverage->totals, "(total)");
	if (what->changes)
		print_totals(report->file, &what->changes->before, "(baseline)");
	print_state(&writing, "Ran only in test programs", RUN_IN_TESTS,
		    coverage->totals.only_in_tests);
	print_state(&writing, "Unknown, as the recording did not watch them", RUN_UNKNOWN,
		    coverage->totals.unknown);
	/* The answer to a narrower question takes the place of the largest functions. */
	if (what->by || !(what->changes || what->order_fit))
		TRY(print_never_run(&writing, err));
	if (what->changes)
		print_changes(&writing, what->changes);
	if (what->order_fit)
		print_order_fit(&writing, what->order_fit);
	return OF_OK;
}
