/* callgrind can dump one process in parts: for stretches of time, and for each thread. */
#ifndef TRACE_FOREIGN_CALLGRIND_PARTS_H
#define TRACE_FOREIGN_CALLGRIND_PARTS_H

#include "trace/reader.h"

/* As trace_reader.run_of_part. */
uint64_t callgrind_run_of_part(const struct trace_head *head);

/* Whether the files have every part, from the first to the program's end. It consumes nothing. */
enum of_status callgrind_parts_are_whole(const struct trace_reading *reading, bool *is_whole,
					 struct of_error *err);

#endif
