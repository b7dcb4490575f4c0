#include "report/function_list.h"

#include <inttypes.h>

#include "report/source.h"

static const char *module_path(const struct listed_function *row)
{
	return row->binary && row->module->flags & MODULE_UNNAMED ? row->binary->path
								  : row->module->path;
}

static void print_details(FILE *file, const struct listed_function *row)
{
	fprintf(file, "%" PRIu64 "\t%" PRIu64 ":%" PRIu64 "\t", row->earliest->time,
		row->earliest->process, row->earliest->thread);
	if (row->function->address == NO_ADDRESS)
		fputs("-\t-\t", file);
	else
		fprintf(file, "0x%" PRIx64 "\t%" PRIu64 "\t", row->function->address,
			row->function->size);
	print_safely(file, module_path(row));
	fputc('\t', file);
}

void report_function_list_text(struct report *report, const function_list *list,
			       struct function_columns columns)
{
	ARRAY_EACH (row, *list) {
		if (columns.details)
			print_details(report->file, row);
		report_print_name(report, row->function->name);
		if (columns.source) {
			fputc('\t', report->file);
			report_print_source(report->file, &row->source);
		}
		fputc('\n', report->file);
	}
}

void report_function_list_json(struct report *report, const function_list *list, bool with_source)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	json_begin_array(&json, "functions");
	ARRAY_EACH (row, *list) {
		json_begin_object(&json, NULL);
		report_put_function(report, &json, row->function, module_path(row));
		if (with_source)
			report_put_source(&json, &row->source);
		json_put_count(&json, "run", row->earliest->run);
		json_put_count(&json, "time", row->earliest->time);
		json_put_count(&json, "process", row->earliest->process);
		json_put_count(&json, "thread", row->earliest->thread);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_object(&json);
}
