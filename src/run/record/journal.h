/* The trace being recorded. Each event is in TRACE.partial before the program goes on. */
#ifndef RUN_RECORD_JOURNAL_H
#define RUN_RECORD_JOURNAL_H

#include "base/output.h"
#include "sites/sites.h"
#include "trace/native/writer.h"

/* A zeroed journal is closed. */
struct journal {
	struct event_sink sink;
	struct catalog catalog;
	struct native_writer writer;
	FILE *file;
	char *target, *partial; /* both NULL for a device or a pipe, */
	struct output *direct;	/* which is written through this */
	size_t first_calls;
	const struct site_options *options;
	bool *skip_matched; /* by word in options->skip, in any module */
};

enum of_status journal_open(struct journal *journal, const char *path, const char *const *command,
			    const struct site_options *options, struct of_error *err);
/* Notes that the file at @path was loaded, and gives the number that visits name it by. */
enum of_status journal_add_module(struct journal *journal, const char *path,
				  const struct site_list *sites, bool is_library, uint32_t *module,
				  struct of_error *err);
/* @sites must outlive the journal. */
enum of_status journal_add_visit(struct journal *journal, const struct site_list *sites,
				 const struct site_visit *visit, struct of_error *err);
enum of_status journal_add(struct journal *journal, const struct event *event,
			   struct of_error *err);
/* Puts the trace in place. */
enum of_status journal_finish(struct journal *journal, struct of_error *err);
/* An unfinished trace is left as TRACE.partial, if it has any call. */
void journal_deinit(struct journal *journal);

#endif
