/* Decodes one log of the instrumentation runtime, block by block. doc/reference/runtime.md has the
 * format. */
#ifndef TRACE_RUNTIME_LOG_LOG_H
#define TRACE_RUNTIME_LOG_LOG_H

#include "trace/reader.h"

#define RUNTIME_LOG_MAGIC "\177orderfile log\n"
#define LOG_BLOCK_RECORDS 254

/* Where a call was made. The addresses are cut to their low bits. */
struct log_frame {
	uint64_t stack; /* 0 if the log does not say */
	uint32_t return_address, hook_site;
};

struct log_record {
	uint64_t time;
	uint64_t address;
	enum event_kind kind;
	struct log_frame frame; /* of an entry */
};

/* One executable segment, as it was loaded. */
struct log_module {
	uint64_t start, size, link_address;
	unsigned flags;		   /* enum module_flag */
	char build_id[2 * 64 + 1]; /* empty if there is none */
	char path[3968];
};

struct log_block {
	uint64_t time; /* no later than its records, or than the next block */
	uint32_t process, thread, phase;
	uint32_t record_count;
	bool is_module;
	union {
		struct log_record records[LOG_BLOCK_RECORDS];
		struct log_module module;
	};
};

struct runtime_log {
	uint64_t time;	/* when it was created */
	uint32_t image; /* the logs of one process differ in this if there was an exec between */
	bool has_calls, is_complete;

	struct trace_reading *reading;
	size_t file;
	struct input *input; /* closed until the log's turn, as a run may have thousands */
	uint32_t blocks_left;
	uint64_t latest;
};

/* Reads the header into a zeroed @log. */
enum of_status runtime_log_init(struct runtime_log *log, struct trace_reading *reading, size_t file,
				struct of_error *err);
void runtime_log_deinit(struct runtime_log *log);

/* The next block, to be released with free(); or NULL at the end. */
enum of_status runtime_log_next(struct runtime_log *log, struct log_block **out,
				struct of_error *err);

#endif
