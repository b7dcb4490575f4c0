/* Reads traces of any format into one stream of events. */
#ifndef TRACE_READ_H
#define TRACE_READ_H

#include "trace/event.h"

struct filter_options;

/* Each is for one format. */
struct reader_options {
	bool group_by_thread;	  /* cyglog */
	bool ignores_methods;	  /* qtrace: read it as machine code alone */
	bool copies_native_names; /* as they are, where otherwise they are looked up in the binary
				   */
};

/* Only reading takes this. Later steps find the binary and the search in the catalog's binder. */
struct trace_request {
	const char *const *paths; /* files, directories of them, or "-" */
	size_t path_count;
	const char *format;	     /* NULL: recognise each by its content */
	const char *output_path;     /* must not be one of the traces in a directory; or NULL */
	const struct binary *binary; /* the user's -b, or NULL; it must outlive the catalog */
	union {
		struct module_search search;
		const char *debug_file; /* the first member of that */
	};
	struct reader_options readers;
	const struct filter_options *filter; /* or NULL */
	const struct warnings *warnings;
};

enum of_status traces_read(const struct trace_request *request, struct catalog *catalog,
			   struct event_sink *sink, struct of_error *err);

/* As binder_open(), for a module that is known by its path. */
enum of_status trace_open_module(const struct trace_request *request, struct catalog *catalog,
				 const char *module_path, const struct binary **out,
				 struct of_error *err);

#endif
