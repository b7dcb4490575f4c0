/* The trace being recorded. Each event is in TRACE.partial before the program goes on. */
#ifndef RUN_RECORD_JOURNAL_H
#define RUN_RECORD_JOURNAL_H

#include "base/output.h"
#include "trace/native/writer.h"

/* A zeroed journal is closed. */
struct journal {
	struct catalog catalog;
	struct native_writer writer;
	FILE *file;
	char *target, *partial; /* both NULL for a device or a pipe, */
	struct output *direct;	/* which is written through this */
	size_t first_calls;
};

enum of_status journal_open(struct journal *journal, const char *path, const char *const *command,
			    struct of_error *err);
/* Gives @function a symbol for events to name. It is not copied, and must outlive the journal. */
enum of_status journal_add_function(struct journal *journal, uint32_t module,
				    const struct function *function, uint32_t *symbol,
				    struct of_error *err);
enum of_status journal_add(struct journal *journal, const struct event *event,
			   struct of_error *err);
/* Puts the trace in place. */
enum of_status journal_finish(struct journal *journal, struct of_error *err);
/* An unfinished trace is left as TRACE.partial, if it has any call. */
void journal_deinit(struct journal *journal);

#endif
