/* A summary for a pull request. Its lists are cut, since a comment has a limit on its length. */
#include <inttypes.h>

#include "report/coverage/coverage.h"
#include "report/coverage/never_run.h"

enum {
	MOST_ROWS = 25,
	MOST_MODULES = 100,
	LONGEST_TEXT = 160,
};

struct writing {
	struct report *report;
	FILE *file;
	const struct coverage_report *what;
	const struct coverage *coverage;
};

/*
 * A code span, in which nothing is markup, a link or a mention. Its fence is longer than any run
 * of backticks inside. In a table, a bar ends the cell even there.
 */
static void print_code(FILE *file, const char *text, bool is_in_table)
{
	size_t fence = 1;
	for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
		fence = strspn(at, "`") >= fence ? strspn(at, "`") + 1 : fence;
	fence = is_in_table && fence > LONGEST_TEXT ? LONGEST_TEXT + 1 : fence;
	for (size_t i = 0; i < fence; i++)
		fputc('`', file);
	fputs(fence > 1 || !*text ? " " : "", file);
	const char *at = text;
	while (*at && (!is_in_table || at - text < LONGEST_TEXT)) {
		size_t length = printable_length(at);
		if (is_in_table && *at == '|')
			fputs("\\|", file);
		else if (length && !(is_in_table && *at == '\\' && at[1] == '|'))
			fwrite(at, 1, length, file);
		else
			fprintf(file, "\\x%02x", (unsigned char)*at);
		at += length ? length : 1;
	}
	fputs(*at ? "..." : "", file);
	fputs(fence > 1 ? " " : "", file);
	for (size_t i = 0; i < fence; i++)
		fputc('`', file);
}

/* The end of a path says the most. */
static void print_path(FILE *file, const char *path)
{
	while (strlen(path) > LONGEST_TEXT / 2 && strchr(path + 1, '/'))
		path = strchr(path + 1, '/') + 1;
	print_code(file, path, true);
}

static void print_rest(FILE *file, size_t count, size_t shown)
{
	if (count > shown)
		fprintf(file, "\nAnd %zu more.\n", count - shown);
}

static void print_headline(const struct writing *writing)
{
	const struct coverage_totals *totals = &writing->coverage->totals;
	FILE *file = writing->file;
	fprintf(file, "## Coverage: %.1f%%\n\n%" PRIu64 " of %" PRIu64 " %sfunctions ran",
		coverage_percent_shown(totals->covered, totals->functions), totals->covered,
		totals->functions,
		writing->coverage->options.unit == COUNTS_SOURCE_FUNCTIONS ? "source " : "");
	if (totals->only_in_tests)
		fprintf(file, ", %" PRIu64 " of them only in test programs", totals->only_in_tests);
	fputc('.', file);
	if (totals->unknown)
		fprintf(file, " For %" PRIu64 " it is unknown.", totals->unknown);
	const struct coverage_changes *changes = writing->what->changes;
	if (changes)
		fprintf(file, " The baseline had %.1f%%.",
			coverage_percent_shown(changes->before.covered, changes->before.functions));
	if (!writing->coverage->is_complete)
		fputs(" The traces are sampled or partial, so more may have run.", file);
	fputc('\n', file);
}

static void print_bullets(FILE *file, const char *heading, const text_array *lines)
{
	fprintf(file, "\n%s\n\n", heading);
	for (size_t i = 0; i < lines->count && i < MOST_ROWS; i++) {
		fputs("- ", file);
		print_code(file, lines->items[i], false);
		fputc('\n', file);
	}
	print_rest(file, lines->count, MOST_ROWS);
}

static void print_verdict(FILE *file, const struct coverage_verdict *verdict)
{
	if (verdict->failures.count)
		print_bullets(file, "**The gates failed.**", &verdict->failures);
	else if (verdict->has_gates)
		fputs("\n**The gates passed.**\n", file);
}

static void print_table_heading(const struct writing *writing, const char *first)
{
	const struct coverage_totals *all = &writing->coverage->totals;
	fprintf(writing->file, "\n| %s | Functions | Ran | Share |%s%s\n|---|--:|--:|--:|%s%s\n",
		first, all->only_in_tests ? " Only in tests |" : "",
		all->unknown ? " Unknown |" : "", all->only_in_tests ? "--:|" : "",
		all->unknown ? "--:|" : "");
}

static void print_totals(const struct writing *writing, const char *path,
			 const struct coverage_totals *totals)
{
	FILE *file = writing->file;
	fputs("| ", file);
	print_path(file, path);
	fprintf(file, " | %" PRIu64 " | %" PRIu64 " | %.1f%% |", totals->functions, totals->covered,
		coverage_percent_shown(totals->covered, totals->functions));
	if (writing->coverage->totals.only_in_tests)
		fprintf(file, " %" PRIu64 " |", totals->only_in_tests);
	if (writing->coverage->totals.unknown)
		fprintf(file, " %" PRIu64 " |", totals->unknown);
	fputc('\n', file);
}

static void print_modules(const struct writing *writing)
{
	size_t count = 0;
	print_table_heading(writing, "Module");
	ARRAY_EACH (file, writing->coverage->unreadable) {
		if (count++ >= MOST_MODULES)
			continue;
		fputs("| ", writing->file);
		print_path(writing->file, file->path);
		fputs(" | cannot be counted | | |\n", writing->file);
	}
	ARRAY_EACH (module, writing->coverage->modules)
		if (module->totals.functions && count++ < MOST_MODULES)
			print_totals(writing, module->title, &module->totals);
	print_rest(writing->file, count, MOST_MODULES);
}

static void print_function(const struct writing *writing, const struct coverage_function *row,
			   const struct module *module)
{
	FILE *file = writing->file;
	fputs("| ", file);
	print_code(file, report_name(writing->report, row->function->name), true);
	fputs(row->state == RUN_UNKNOWN ? " (unknown) | " : " | ", file);
	if (row->source.file)
		print_path(file, row->source.file);
	if (row->source.file && row->source.line)
		fprintf(file, ":%" PRIu32, row->source.line);
	fputs(" | ", file);
	print_path(file, module->path);
	fprintf(file, " | %" PRIu64 " |\n", row->size);
}

/* A list of @count functions, of which @rows are the first. With a @baseline, they are its own. */
struct listing {
	const char *heading;
	const coverage_function_list *rows;
	size_t count;
	const struct baseline *baseline;
	bool is_open;
};

static void print_list(const struct writing *writing, struct listing list)
{
	FILE *file = writing->file;
	if (list.count == 0)
		return;
	if (writing->what->totals_only) {
		fprintf(file, "\n%s: %zu\n", list.heading, list.count);
		return;
	}
	fprintf(file, "\n<details%s><summary>%s: %zu</summary>\n\n", list.is_open ? " open" : "",
		list.heading, list.count);
	fputs("| Function | Source | Module | Bytes |\n|---|---|---|--:|\n", file);
	for (size_t i = 0; i < list.rows->count && i < MOST_ROWS; i++)
		print_function(
			writing, list.rows->items[i],
			coverage_module_of(writing->coverage, list.baseline, list.rows->items[i]));
	print_rest(file, list.count, MOST_ROWS);
	fputs("\n</details>\n", file);
}

static void print_changes(const struct writing *writing, const struct coverage_changes *changes)
{
	for (size_t kind = 0; kind < CHANGE_KIND_COUNT; kind++)
		print_list(writing,
			   (struct listing){coverage_change_headings[kind], &changes->lists[kind],
					    changes->lists[kind].count,
					    kind == CHANGE_REMOVED ? changes->baseline : NULL,
					    kind == CHANGE_NO_LONGER_COVERED});
	print_list(writing, (struct listing){.heading = FLAKY_HEADING,
					     .rows = &changes->flaky,
					     .count = changes->flaky.count});
	ARRAY_EACH (module, changes->idle_modules) {
		fputs("\nNo longer runs: ", writing->file);
		print_code(writing->file, writing->coverage->modules.items[*module].title, false);
		fputc('\n', writing->file);
	}
	if (writing->what->verdict->flaky_lines.count && !writing->what->totals_only)
		print_bullets(writing->file,
			      "If they run only sometimes, add these to the flaky list:",
			      &writing->what->verdict->flaky_lines);
}

enum of_status report_coverage_markdown(struct report *report, const struct coverage_report *what,
					struct of_error *err)
{
	struct writing writing = {report, report->file, what, what->coverage};
	print_headline(&writing);
	print_verdict(report->file, what->verdict);
	print_modules(&writing);
	if (what->changes) {
		print_changes(&writing, what->changes);
		return OF_OK;
	}
	AUTO_FREE coverage_function_list largest = {0};
	TRY(never_run_by_size(what->coverage, MOST_ROWS, &largest, err));
	print_list(&writing, (struct listing){.heading = never_run_heading(what->coverage),
					      .rows = &largest,
					      .count = never_run_count(&what->coverage->totals)});
	return OF_OK;
}
