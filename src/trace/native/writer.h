/* Writes events as a native trace. The same events give the same bytes, whatever the catalog. The
 * version is the lowest that can hold the runs so far: before the first run that needs a later one,
 * the trace is ended and another begun. */
#ifndef TRACE_NATIVE_WRITER_H
#define TRACE_NATIVE_WRITER_H

#include "trace/event.h"

/* The file's own numbers for the catalog's modules or symbols. */
struct numbering {
	index_array
		serials; /* by id: counted from 1 through the whole file; 0 until it is defined */
	uint32_t latest; /* serial */
	uint32_t before_header; /* the latest serial when the present header was written */
	uint32_t distinct;
};

struct native_writer {
	struct event_sink sink; /* send the events here */
	bool has_gap; /* set it if the last run of a recording turns out not to be complete */

	FILE *file;
	const struct catalog *catalog;
	bool recording;
	unsigned version; /* 0 until the header is written */
	uint64_t records, runs;
	uint64_t process, thread;
	struct numbering modules, symbols;
	unsigned content;		  /* the flags of the last run, */
	off_t content_start, content_end; /* and where a recording has them */
};

/*
 * The caller flushes and closes @file, and checks it for errors. A @recording
 * needs a file that can seek, which stays readable as a partial trace until native_writer_finish().
 * Its runs must all be of one version.
 */
void native_writer_init(struct native_writer *writer, FILE *file, const struct catalog *catalog,
			bool recording);
/* Returns false, with errno set, if the file could not be written. */
bool native_writer_finish(struct native_writer *writer);
void native_writer_deinit(struct native_writer *writer);

#endif
