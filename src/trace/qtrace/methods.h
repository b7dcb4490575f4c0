/* qtrace.method: the entries to and exits from Dalvik methods. */
#ifndef TRACE_QTRACE_METHODS_H
#define TRACE_QTRACE_METHODS_H

#include "trace/qtrace/system.h"

struct method_record {
	uint64_t time; /* UINT64_MAX if there is no record */
	uint32_t address;
	uint32_t thread;
	uint32_t kind; /* 0 enter, 1 leave, 2 leave by an exception; plus 4 for a native method */
};

struct method_stream {
	struct method_record next;
	struct stream stream;
};

/* The file need not exist. */
enum of_status method_stream_open(struct method_stream *methods,
				  const struct qtrace_directory *directory, struct of_error *err);
void method_stream_deinit(struct method_stream *methods);

/* Brings @system to the time of the next record, applies that to *@thread, and reads on. */
enum of_status method_stream_apply(struct method_stream *methods, struct guest_system *system,
				   struct guest_thread **thread, struct of_error *err);

/* The interpreted method that the thread is in, or NO_INDEX. */
static inline uint32_t current_method(const struct guest_thread *thread)
{
	size_t depth = thread->methods.count;
	return depth ? thread->methods.items[depth - 1].symbol : NO_INDEX;
}

#endif
