#include "trace/reader.h"

extern const struct trace_reader native_reader;
extern const struct trace_reader runtime_log_reader;
extern const struct trace_reader qtrace_reader;
extern const struct trace_reader cyglog_reader;
extern const struct trace_reader hitmap_reader;
extern const struct trace_reader gem5_reader;
extern const struct trace_reader temporal_reader;
extern const struct trace_reader callgrind_reader;
extern const struct trace_reader trace_event_reader;
extern const struct trace_reader perf_reader;
extern const struct trace_reader folded_reader;
extern const struct trace_reader names_reader;

const struct trace_reader *const trace_readers[] = {
	&native_reader,
	&runtime_log_reader,
	&qtrace_reader,
	&cyglog_reader,
	&hitmap_reader,
	&gem5_reader,
	&temporal_reader,
	&callgrind_reader,
	&trace_event_reader,
	&perf_reader,
	&folded_reader,
	&names_reader,
	NULL,
};
