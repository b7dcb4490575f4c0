#include "report/renaming.h"

#include "names/demangle.h"

bool report_tells_apart(struct report *report, const char *old_name, const char *new_name)
{
	AUTO_FREE text_buffer old_shown = {0};
	return !report->demangles ||
	       !text_equals(demangle(old_name, &old_shown), report_name(report, new_name));
}

void report_print_renaming(struct report *report, const char *old_name, const char *new_name)
{
	bool as_usual = report_tells_apart(report, old_name, new_name);
	print_safely(report->file, as_usual ? report_name(report, old_name) : old_name);
	fputs(" -> ", report->file);
	print_safely(report->file, as_usual ? report_name(report, new_name) : new_name);
}
