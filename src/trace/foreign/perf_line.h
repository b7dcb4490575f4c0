/*
 * The lines that `perf script` prints. The parsers cut their line up in place.
 *
 * No line says which fields it has, and several fields are bare numbers. What tells them apart is
 * the width of their columns: the sampled address (ip) is a space and 16 columns, and the other
 * numbers (addr, data_src, weight, ins_lat, phys_addr) are 16 columns with no space.
 */
#ifndef TRACE_FOREIGN_PERF_LINE_H
#define TRACE_FOREIGN_PERF_LINE_H

#include <stdbool.h>
#include <stdint.h>

/* `[COMMAND] [[PID/]TID] [[CPU]] [MISC] [DATE] [SECONDS:] [PERIOD] [EVENT:] REST` */
struct perf_heading {
	uint64_t process, thread, time;
	bool has_time;
	bool is_aligned;   /* in perf's own columns, as far as can be seen */
	const char *event; /* empty if it is not shown */
	char *rest; /* with its leading blanks: a frame, other fields, a PERF_RECORD, or nothing */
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

/* Cuts off blanks, and the fields that have a label: registers, the instruction and IPC. */
void perf_cut_line_end(char *line);
/* Whether it is blank, a comment, the field srccode, or a record that belongs to no thread. */
bool perf_says_nothing(const char *line);
/* Whether it is a tab and an address, as in a call chain. */
bool perf_is_chain_frame(const char *line);
/* Without a time, the event marks a heading. The line is changed only on success. */
bool perf_parse_heading(char *line, bool needs_time, struct perf_heading *heading);
/* Where the frame on a sample's own line starts, or NULL if the line has none. */
char *perf_find_own_frame(const struct perf_heading *heading);
bool perf_parse_frame(char *text, struct perf_frame *frame);
/* The name of a field in @text that cannot be told from a function, or NULL. */
const char *perf_unreadable_field(const char *text);
/* Whether a field that was not recognised has ended up in the name. */
bool perf_frame_has_other_fields(const struct perf_frame *frame);
/* Whether @line has perf's columns, whatever its fields. */
bool perf_line_has_columns(const char *line);
/* Only an executable mapping is a success. */
bool perf_parse_mapping(char *text, struct perf_mapping *mapping);

#endif
