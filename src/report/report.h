/* What all reports share. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/json_writer.h"
#include "base/text.h"
#include "binary/function.h"

/* Where a report goes, and how it shows names. */
struct report {
	FILE *file;
	bool demangles;
	text_buffer scratch;
};

void report_deinit(struct report *report);

/* @name as this report shows it. It is valid until the next call. */
const char *report_name(struct report *report, const char *name);
/* Prints that, safely for a terminal. */
void report_print_name(struct report *report, const char *name);

/*
 * Adds a function's members to the open JSON object: name, aliases, module, address and size, and
 * `demangled` where that differs from the name.
 */
void report_put_function(struct report *report, struct json_writer *json,
			 const struct function *function, const char *module);

#endif
