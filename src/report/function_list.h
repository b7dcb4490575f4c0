#ifndef REPORT_FUNCTION_LIST_H
#define REPORT_FUNCTION_LIST_H

#include "analysis/function_list.h"
#include "report/report.h"

/* With @details, each name follows its time, thread, address, size and module, between tabs. */
void report_function_list_text(struct report *report, const function_list *list, bool details);
void report_function_list_json(struct report *report, const function_list *list);

#endif
