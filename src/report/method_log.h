/* An emulator trace's method records, in the layout of the emulator's read_method. */
#ifndef REPORT_METHOD_LOG_H
#define REPORT_METHOD_LOG_H

#include "report/report.h"
#include "trace/read.h"

/* Prints them while they are read. */
enum of_status report_method_log_qtools(struct report *report, const struct trace_request *request,
					struct of_error *err);

#endif
