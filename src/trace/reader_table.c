#include "trace/reader.h"

extern const struct trace_reader native_reader, runtime_log_reader, qtrace_reader, cyglog_reader,
	hitmap_reader, gem5_reader, temporal_reader, callgrind_reader, trace_event_reader,
	llvm_order_reader, bolt_reader, perf_reader, folded_reader, names_reader;

const struct trace_reader *const trace_readers[] = {
	&native_reader,	    &runtime_log_reader, &qtrace_reader,
	&cyglog_reader,	    &hitmap_reader,	 &gem5_reader,
	&temporal_reader,   &callgrind_reader,	 &trace_event_reader,
	&llvm_order_reader, &bolt_reader,	 &perf_reader,
	&folded_reader,	    &names_reader,	 NULL,
};
