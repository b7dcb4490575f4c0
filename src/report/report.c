#include "report/report.h"

#include <stdlib.h>

#include "names/demangle.h"

void report_deinit(struct report *report)
{
	free(report->scratch.items);
}

const char *report_name(struct report *report, const char *name)
{
	return report->demangles ? demangle(name, &report->scratch) : name;
}

void report_print_name(struct report *report, const char *name)
{
	print_safely(report->file, report_name(report, name));
}

void report_put_function(struct report *report, struct json_writer *json,
			 const struct function *function, const char *module)
{
	json_put_text(json, "name", function->name);
	const char *shown = report_name(report, function->name);
	if (shown != function->name)
		json_put_text(json, "demangled", shown);
	json_begin_array(json, "aliases");
	for (uint32_t i = 0; i < function->alias_count; i++)
		json_put_text(json, NULL, function->aliases[i]);
	json_end_array(json);
	json_put_text(json, "module", module);
	if (function->address == NO_ADDRESS)
		json_put_text(json, "address", NULL);
	else
		json_put_address(json, "address", function->address);
	json_put_count(json, "size", function->size);
}
