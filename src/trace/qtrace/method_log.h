/* An emulator trace's method records as they were written, which events say too little about. */
#ifndef TRACE_QTRACE_METHOD_LOG_H
#define TRACE_QTRACE_METHOD_LOG_H

#include "trace/qtrace/methods.h"

struct method_log_entry {
	struct method_record record;
	const struct guest_thread *thread; /* with its methods as the record left them */
	unsigned version;
};

struct method_log_sink {
	void (*accept)(struct method_log_sink *sink, const struct method_log_entry *entry);
};

/* Each path must be an emulator trace. Of the request's filters, only those on threads apply. */
enum of_status method_log_read(const struct trace_request *request, struct catalog *catalog,
			       struct method_log_sink *sink, struct of_error *err);

#endif
