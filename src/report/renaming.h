/* Shows a function's old name beside its new one. */
#ifndef REPORT_RENAMING_H
#define REPORT_RENAMING_H

#include "report/report.h"

/* False if the report would show the two alike, as it does when only a Rust hash differs. */
bool report_tells_apart(struct report *report, const char *old_name, const char *new_name);

/* Prints "OLD -> NEW", mangled if that is the only way to see a difference. */
void report_print_renaming(struct report *report, const char *old_name, const char *new_name);

#endif
