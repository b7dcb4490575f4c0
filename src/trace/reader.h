/* What a trace format provides, and what it is given. A format is one row in reader_table.c. */
#ifndef TRACE_READER_H
#define TRACE_READER_H

#include "base/input.h"
#include "trace/read.h"

/* The start of a file: at least INPUT_HEAD_SIZE bytes, or all of it. */
struct trace_head {
	const char *path;
	const char *text; /* past any byte-order mark, and followed by a NUL */
	size_t length;
	bool is_in_directory; /* and not named itself, so it may well be no trace at all */
};

struct trace_file {
	const char *path;
	struct input *kept_open; /* a pipe cannot be opened twice */
	size_t operand;
};

/* One call of a reader. */
struct trace_reading {
	const struct reader_options *options;
	const struct binary *binary; /* the user's, or NULL */
	const struct warnings *warnings;
	bool format_is_given; /* by the user, rather than recognised */
	struct catalog *catalog;
	struct event_sink *sink;
	struct trace_file *files; /* one, unless the reader joins files; a directory is one */
	size_t file_count;
	struct input *input;	       /* the open file, if there can be only one */
	struct symbolizer *symbolizer; /* for a format that gives names */
	const char *source;	       /* the file, or the directory of joined files */
	size_t operand;
};

struct trace_reader {
	const char *name; /* as typed after --input-format */
	const char *summary;
	bool (*recognizes)(const struct trace_head *head);
	bool (*recognizes_directory)(const char *path); /* for a format that is a directory */
	bool joins_files;     /* the files of one directory are read together */
	bool joins_all_files; /* all that the command names, wherever they are */
	bool is_guess; /* it accepts almost any text, so it is not tried inside directories */
	/* For a file that holds part of a run, a number that the other parts share; otherwise 0. */
	uint64_t (*run_of_part)(const struct trace_head *head);
	/* The name of its own option, if the user gave that; or NULL. */
	const char *(*given_option)(const struct reader_options *options);
	enum of_status (*read)(struct trace_reading *reading, struct of_error *err);
};

/* Ends with NULL. The first that recognises a file reads it. */
extern const struct trace_reader *const trace_readers[];

/* A reading with no files yet. It tells the catalog's binder where to look. */
struct trace_reading reading_for(const struct trace_request *request, struct catalog *catalog,
				 struct event_sink *sink);

/* Opens one of the joined files, once. */
enum of_status reading_open(struct trace_reading *reading, size_t file, struct input **out,
			    struct of_error *err);

/* Starts a run. The source and operand are filled in, and the label and weight have defaults. */
enum of_status reading_begin_run(struct trace_reading *reading, struct run_header header,
				 struct of_error *err);

/* Finds or adds a module, and tells the sink that the current run has it. */
enum of_status reading_use_module(struct trace_reading *reading, const char *path,
				  const char *build_id, unsigned flags, uint32_t *module,
				  struct of_error *err);

/* The same, for a module whose addresses are looked up in @binary. @path may be NULL. */
enum of_status reading_use_binary(struct trace_reading *reading, const char *path,
				  const struct binary *binary, uint32_t *module,
				  struct of_error *err);

/* Finds the builds that may be a @module of which a profiler gives names. */
enum of_status reading_bind_module(struct trace_reading *reading, uint32_t module,
				   struct binding *binding, struct of_error *err);

/* Says that the line just read, which has no newline, is not used. */
void reading_warn_of_cut_line(const struct trace_reading *reading, const struct input *input);

#endif
