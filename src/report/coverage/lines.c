#include "report/coverage/lines.h"

enum of_status files_with_lines(const struct coverage_report *what, const char *format,
				struct coverage_groups *files, struct of_error *err)
{
	TRY(coverage_groups_make(files, what->coverage, GROUP_BY_FILE, err));
	size_t kept_files = 0, without_line = 0, unknown = 0;
	ARRAY_EACH (file, files->list) {
		struct coverage_totals kept = {0};
		for (size_t i = 0; i < file->totals.functions; i++) {
			const struct coverage_function *row = file->functions[i];
			if (!file->path || !row->source.line) {
				without_line++;
			} else if (row->state == RUN_UNKNOWN) {
				unknown++;
			} else {
				file->functions[kept.functions] = row;
				coverage_totals_add(&kept, row);
			}
		}
		file->totals = kept;
		if (kept.functions)
			files->list.items[kept_files++] = *file;
	}
	files->list.count = kept_files;
	if (kept_files == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: no debug information, and %s needs source lines; build with -g "
			    "(-g1 is enough), name a --debug-file, or use another --format",
			    what->coverage->modules.items[0].module.binary->path, format);
	if (without_line)
		warnings_add(what->warnings, "%s leaves out %zu function%s with no source line",
			     format, without_line, plural(without_line));
	if (unknown)
		warnings_add(what->warnings,
			     "%s cannot say \"unknown\", so it leaves out %zu function%s; record "
			     "with --inlined and without --skip to know",
			     format, unknown, plural(unknown));
	return OF_OK;
}

bool line_cursor_next(struct line_cursor *cursor)
{
	const struct coverage_function *const *rows = cursor->file->functions;
	size_t count = cursor->file->totals.functions;
	if (cursor->next == count)
		return false;
	cursor->line = rows[cursor->next]->source.line;
	cursor->ran = false;
	for (; cursor->next < count && rows[cursor->next]->source.line == cursor->line;
	     cursor->next++)
		cursor->ran |= has_run(rows[cursor->next]->state);
	return true;
}
