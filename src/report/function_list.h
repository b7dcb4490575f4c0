#ifndef REPORT_FUNCTION_LIST_H
#define REPORT_FUNCTION_LIST_H

#include "analysis/function_list.h"
#include "report/report.h"

/* The columns of the text, which has tabs between them. */
struct function_columns {
	bool details; /* time, thread, address, size and module, before the name */
	bool source;  /* file and line, after it */
};

void report_function_list_text(struct report *report, const function_list *list,
			       struct function_columns columns);
void report_function_list_json(struct report *report, const function_list *list, bool with_source);

#endif
