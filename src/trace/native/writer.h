/* Writes events as a native trace. The same events give the same bytes, whatever the catalog. */
#ifndef TRACE_NATIVE_WRITER_H
#define TRACE_NATIVE_WRITER_H

#include "trace/event.h"

struct native_writer {
	struct event_sink sink; /* send the events here */

	FILE *file;
	const struct catalog *catalog;
	bool recording;
	uint64_t records, runs;
	uint64_t process, thread;
	/* The file's own number for each, plus 1; 0 until it has been defined. */
	index_array module_numbers, symbol_numbers;
	uint32_t modules_defined, symbols_defined;
};

/*
 * Writes the header. The caller flushes and closes @file, and checks it for errors. A @recording
 * needs a file that can seek, which stays readable as a partial trace until native_writer_finish().
 */
void native_writer_init(struct native_writer *writer, FILE *file, const struct catalog *catalog,
			bool recording);
/* Returns false, with errno set, if the file could not be written. */
bool native_writer_finish(struct native_writer *writer);
void native_writer_deinit(struct native_writer *writer);

#endif
