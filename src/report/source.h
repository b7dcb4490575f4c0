/* How every report shows a source position. */
#ifndef REPORT_SOURCE_H
#define REPORT_SOURCE_H

#include "base/json_writer.h"
#include "binary/source_lines.h"

/* FILE:LINE, or FILE, or `-` if nothing is known. */
void report_print_source(FILE *file, const struct source_position *source);
/* Adds `file` and `line` to the open JSON object. What is not known is null. */
void report_put_source(struct json_writer *json, const struct source_position *source);

#endif
