/* An lcov tracefile in which each function stands for the one line that defines it. */
#include <inttypes.h>
#include <unistd.h>

#include "report/coverage/lines.h"

/* lcov takes two functions of one name for one, and ends a name at a comma. */
static enum of_status make_name(const struct coverage_function *row, size_t index,
				struct id_table *taken, struct arena *arena, const char **out,
				struct of_error *err)
{
	const char *name = row->function->name;
	int length = strcspn(name, ",");
	uint32_t known = taken->count, id;
	TRY(id_table_add(taken, name, length, &id, err));
	if (id == known)
		return arena_copy(arena, name, length, out, err);
	if (row->function->address == NO_ADDRESS)
		return arena_format(arena, out, err, "%.*s@%" PRIu32 ".%zu", length, name,
				    row->source.line, index);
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
		TRY(make_name(rows[i], i, &taken, &arena, &names[i], err));
		fprintf(file, "FN:%" PRIu32 ",", rows[i]->source.line);
		print_safely(file, names[i]);
		fputc('\n', file);
	}
	for (size_t i = 0; i < count; i++) {
		fprintf(file, "FNDA:%d,", has_run(rows[i]->state));
		print_safely(file, names[i]);
		fputc('\n', file);
		hit += has_run(rows[i]->state);
	}
	fprintf(file, "FNF:%zu\nFNH:%zu\n", count, hit);
	return OF_OK;
}

static void print_lines(FILE *file, const struct coverage_group *source)
{
	size_t lines = 0, hit = 0;
	for (struct line_cursor cursor = {.file = source}; line_cursor_next(&cursor); lines++) {
		fprintf(file, "DA:%" PRIu32 ",%d\n", cursor.line, cursor.ran);
		hit += cursor.ran;
	}
	fprintf(file, "LF:%zu\nLH:%zu\n", lines, hit);
}

static void warn_of_absent_sources(const struct coverage_groups *files,
				   const struct warnings *warnings)
{
	const char *example = NULL;
	size_t absent = 0;
	ARRAY_EACH (group, files->list) {
		if (access(group->path, R_OK) == 0)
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
	SCOPED(coverage_groups) struct coverage_groups files = {0};
	TRY(files_with_lines(what, "lcov", &files, err));
	ARRAY_EACH (group, files.list) {
		fputs("TN:\nSF:", report->file);
		print_safely(report->file, group->path);
		fputc('\n', report->file);
		TRY(print_functions(report->file, group->functions, group->totals.functions, err));
		print_lines(report->file, group);
		fputs("end_of_record\n", report->file);
	}
	warn_of_absent_sources(&files, what->warnings);
	return OF_OK;
}
