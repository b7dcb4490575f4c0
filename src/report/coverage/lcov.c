/* An lcov tracefile in which each function stands for the one line that defines it. */
#include <inttypes.h>
#include <unistd.h>

#include "analysis/coverage/groups.h"
#include "report/coverage/coverage.h"

/* Those with no line are sorted first. */
static size_t first_with_line(const struct coverage_group *group)
{
	size_t first = 0;
	while (first < group->totals.functions && !group->functions[first]->source.line)
		first++;
	return first;
}

/* lcov takes two functions of one name for one, and ends a name at a comma. */
static enum of_status make_name(const struct coverage_function *row, struct id_table *taken,
				struct arena *arena, const char **out, struct of_error *err)
{
	const char *name = row->function->name;
	int length = strcspn(name, ",");
	uint32_t known = taken->count, id;
	TRY(id_table_add(taken, name, length, &id, err));
	if (id == known)
		return arena_copy(arena, name, length, out, err);
	return arena_format(arena, out, err, "%.*s@%" PRIu32 ":0x%" PRIx64, length, name,
			    row->module, row->function->address);
}

static enum of_status print_functions(FILE *file, const struct coverage_function *const *rows,
				      size_t count, struct of_error *err)
{
	SCOPED(id_table) struct id_table taken = {.borrows_keys = true};
	SCOPED(arena) struct arena arena = {0};
	const char **names;
	TRY(ARENA_ALLOCATE(&arena, names, count, err));
	size_t hit = 0;
	for (size_t i = 0; i < count; i++) {
		TRY(make_name(rows[i], &taken, &arena, &names[i], err));
		fprintf(file, "FN:%" PRIu32 ",", rows[i]->source.line);
		print_safely(file, names[i]);
		fputc('\n', file);
	}
	for (size_t i = 0; i < count; i++) {
		fprintf(file, "FNDA:%d,", rows[i]->covered);
		print_safely(file, names[i]);
		fputc('\n', file);
		hit += rows[i]->covered;
	}
	fprintf(file, "FNF:%zu\nFNH:%zu\n", count, hit);
	return OF_OK;
}

static void print_lines(FILE *file, const struct coverage_function *const *rows, size_t count)
{
	size_t lines = 0, hit = 0;
	for (size_t i = 0; i < count; lines++) {
		uint32_t line = rows[i]->source.line;
		bool ran = false;
		for (; i < count && rows[i]->source.line == line; i++)
			ran |= rows[i]->covered;
		fprintf(file, "DA:%" PRIu32 ",%d\n", line, ran);
		hit += ran;
	}
	fprintf(file, "LF:%zu\nLH:%zu\n", lines, hit);
}

static void warn_of_absent_sources(const struct coverage_groups *files,
				   const struct warnings *warnings)
{
	const char *example = NULL;
	size_t absent = 0;
	ARRAY_EACH (group, files->list) {
		if (!group->path || access(group->path, R_OK) == 0)
			continue;
		example = example ? example : group->path;
		absent++;
	}
	if (absent)
		warnings_add(warnings,
			     "%zu source file%s, such as %s, cannot be read from here; leave them "
			     "out with --exclude, or give genhtml `--ignore-errors source`",
			     absent, plural(absent), example);
}

enum of_status report_coverage_lcov(struct report *report, const struct coverage_report *what,
				    struct of_error *err)
{
	const struct coverage *coverage = what->coverage;
	SCOPED(coverage_groups) struct coverage_groups files = {0};
	TRY(coverage_groups_make(&files, coverage, GROUP_BY_FILE, err));
	size_t left_out = coverage->functions.count;
	ARRAY_EACH (group, files.list) {
		size_t first = first_with_line(group), count = group->totals.functions - first;
		if (!count)
			continue;
		fputs("TN:\nSF:", report->file);
		print_safely(report->file, group->path);
		fputc('\n', report->file);
		TRY(print_functions(report->file, group->functions + first, count, err));
		print_lines(report->file, group->functions + first, count);
		fputs("end_of_record\n", report->file);
		left_out -= count;
	}
	if (left_out == coverage->functions.count)
		return FAIL(err, OF_E_INPUT,
			    "%s: no debug information, and lcov needs source lines; build with -g "
			    "(-g1 is enough), name a --debug-file, or use another --format",
			    coverage->modules.items[0].module.binary->path);
	if (left_out)
		warnings_add(what->warnings, "lcov leaves out %zu function%s with no source line",
			     left_out, plural(left_out));
	warn_of_absent_sources(&files, what->warnings);
	return OF_OK;
}
