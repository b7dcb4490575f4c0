/* RFC 4180, with a row for each function. */
#include <inttypes.h>

#include "report/coverage/coverage.h"

/* A spreadsheet runs a cell that starts so, even inside quotes. A leading ' makes it text. */
static bool looks_like_formula(const char *text)
{
	const char *first = text + strspn(text, " \t\r\n");
	return *first && strchr("=+-@", *first);
}

static enum of_status print_doubling_quotes(FILE *file, const char *text, struct of_error *err)
{
	for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
		AUTO_FREE text_buffer piece = {0};
		TRY(text_append(&piece, text, quote - text, err));
		print_safely(file, piece.items);
		fputs("\"\"", file);
	}
	print_safely(file, text);
	return OF_OK;
}

/* Semicolons and spaces are quoted too: some spreadsheets start a new cell at them. */
static enum of_status print_cell(FILE *file, const char *text, struct of_error *err)
{
	bool is_quoted = strpbrk(text, ",;\" ");
	if (is_quoted)
		fputc('"', file);
	if (looks_like_formula(text))
		fputc('\'', file);
	TRY(print_doubling_quotes(file, text, err));
	fputs(is_quoted ? "\"," : ",", file);
	return OF_OK;
}

enum of_status report_coverage_csv(struct report *report, const struct coverage_report *what,
				   struct of_error *err)
{
	FILE *file = report->file;
	static const char *const states[] = {[RUN_NEVER] = "never",
					     [RUN_UNKNOWN] = "unknown",
					     [RUN_IN_TESTS] = "only_in_tests",
					     [RUN_ITSELF] = "ran"};
	const struct coverage_options *options = &what->coverage->options;
	bool is_of_source = options->unit == COUNTS_SOURCE_FUNCTIONS;
	/* Scripts that count the columns of the first release must go on working. */
	bool has_state = is_of_source || options->shipped.count;
	fprintf(file, "name,demangled,module,address,size,covered,file,line%s\n",
		has_state ? ",state" : "");
	ARRAY_EACH (row, what->coverage->functions) {
		TRY(print_cell(file, row->function->name, err));
		TRY(print_cell(file, report_name(report, row->function->name), err));
		TRY(print_cell(file, what->coverage->modules.items[row->module].module.path, err));
		if (!is_of_source)
			fprintf(file, "0x%" PRIx64, row->function->address);
		fprintf(file, ",%" PRIu64 ",%s,", row->size,
			has_run(row->state)			    ? "true"
			: is_of_source && row->state == RUN_UNKNOWN ? "unknown"
								    : "false");
		TRY(print_cell(file, row->source.file ? row->source.file : "", err));
		if (row->source.line)
			fprintf(file, "%" PRIu32, row->source.line);
		if (has_state)
			fprintf(file, ",%s", states[row->state]);
		fputc('\n', file);
	}
	return OF_OK;
}
