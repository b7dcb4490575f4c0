/* Parses cygprofile's text logs into one list of records. */
#ifndef TRACE_CYGPROFILE_LOG_FILE_H
#define TRACE_CYGPROFILE_LOG_FILE_H

#include "trace/reader.h"

/* A header line: the executable mapping of the library that holds the logger. */
struct log_mapping {
	const char *path;
	const char *log; /* the first that has this header, for messages */
	uint64_t start, file_offset;
	bool is_merged; /* mergetraces.py wrote it, and kept neither path nor file offset */
};

struct log_record {
	uint64_t offset; /* from the start of the mapping */
	uint64_t time, process, thread;
	uint64_t sequence; /* counts the lines of all logs, to break ties */
	uint64_t mapping;
};

struct log_set {
	ARRAY(struct log_mapping) mappings; /* those of one file at different addresses are one */
	ARRAY(struct log_record) records;
	uint64_t lines, foreign_records;

	size_t settled_records; /* how many there were after the last log or compaction */
	struct id_table mapping_ids;
	struct arena arena;
};

void log_set_deinit(struct log_set *set);

bool log_is_header(const char *line);
enum of_status log_set_read(struct log_set *set, struct trace_reading *reading, size_t file,
			    struct of_error *err);

/* Keeps each thread's first record of each address, in order of mapping and then address. */
enum of_status log_set_compact(struct log_set *set, struct of_error *err);
enum of_status log_set_sort_by_time(struct log_set *set, struct of_error *err);

int log_record_by_time(const struct log_record *a, const struct log_record *b);

#endif
