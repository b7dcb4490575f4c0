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
#if __has_include("trace/runtime_log/reader.c")
	&runtime_log_reader,
#endif
#if __has_include("trace/qtrace/reader.c")
	&qtrace_reader,
#endif
#if __has_include("trace/cygprofile/log.c")
	&cyglog_reader,
#endif
#if __has_include("trace/cygprofile/hitmap.c")
	&hitmap_reader,
#endif
#if __has_include("trace/foreign/gem5.c")
	&gem5_reader,
#endif
#if __has_include("trace/foreign/temporal.c")
	&temporal_reader,
#endif
#if __has_include("trace/foreign/callgrind.c")
	&callgrind_reader,
#endif
#if __has_include("trace/foreign/trace_event.c")
	&trace_event_reader,
#endif
#if __has_include("trace/foreign/perf.c")
	&perf_reader,
#endif
#if __has_include("trace/foreign/folded.c")
	&folded_reader,
#endif
#if __has_include("trace/foreign/names.c")
	&names_reader,
#endif
	NULL,
};
