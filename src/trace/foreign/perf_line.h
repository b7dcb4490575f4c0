/* The lines that `perf script` prints. The parsers cut their line up in place. */
#ifndef TRACE_FOREIGN_PERF_LINE_H
#define TRACE_FOREIGN_PERF_LINE_H

#include <stdbool.h>
#include <stdint.h>

/* `COMMAND [PID/]TID [[CPU]] SECONDS: [PERIOD] [EVENT:] REST` */
struct perf_heading {
	uint64_t process, thread, time;
	const char *event; /* empty if it is not shown */
	char *rest;	   /* a frame, a PERF_RECORD, a tracepoint's text, or nothing */
};

/* `ADDRESS [NAME[+0xOFFSET]] [(PATH)]` */
struct perf_frame {
	uint64_t address, offset;
	bool has_offset;
	const char *name; /* NULL if perf did not know it */
	const char *path; /* NULL if it is not shown */
};

/* `PERF_RECORD_MMAP2 PID/TID: [START(LENGTH) @ OFFSET ... [<BUILD-ID>]]: PERMISSIONS PATH` */
struct perf_mapping {
	uint64_t process, start, length, file_offset;
	const char *path, *build_id;
};

/* The line is changed only on success. */
bool perf_parse_heading(char *line, struct perf_heading *heading);
bool perf_parse_frame(char *text, struct perf_frame *frame);
/* Whether fields such as addr or brstack have ended up in the name. */
bool perf_frame_has_other_fields(const struct perf_frame *frame);
/* Only an executable mapping is a success. */
bool perf_parse_mapping(char *text, struct perf_mapping *mapping);

#endif
