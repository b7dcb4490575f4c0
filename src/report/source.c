#include "report/source.h"

#include <inttypes.h>

#include "base/text.h"

void report_print_source(FILE *file, const struct source_position *source)
{
	print_safely(file, source->file ? source->file : "-");
	if (source->line)
		fprintf(file, ":%" PRIu32, source->line);
}

void report_put_source(struct json_writer *json, const struct source_position *source)
{
	json_put_text(json, "file", source->file);
	if (source->line)
		json_put_count(json, "line", source->line);
	else
		json_put_text(json, "line", NULL);
}
