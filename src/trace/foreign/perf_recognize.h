/* Tells the text of `perf script`, with any fields, from other text. */
#ifndef TRACE_FOREIGN_PERF_RECOGNIZE_H
#define TRACE_FOREIGN_PERF_RECOGNIZE_H

#include "trace/reader.h"

bool perf_recognize(const struct trace_head *head);

#endif
