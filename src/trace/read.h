/* Reads traces of any format into one stream of events. */
#ifndef TRACE_READ_H
#define TRACE_READ_H

#include "trace/event.h"

struct filter_options;

struct trace_request {
	const char *const *paths; /* files, directories of them, or "-" */
	size_t path_count;
	const char *format;	     /* NULL: recognise each by its content */
	const struct binary *binary; /* the user's -b, or NULL; it must outlive the catalog */
	const char *module_pattern;  /* the user's --module, or NULL */
	const char *root;	     /* the directory that stands for the traced system's / */
	const char *kernel;
	const char *debug_file;	 /* of one of the modules, or a directory of them */
	const char *output_path; /* must not be one of the traces in a directory; or NULL */
	bool group_by_thread;
	bool copies_native_names; /* as they are, where otherwise they are looked up in `binary` */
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
