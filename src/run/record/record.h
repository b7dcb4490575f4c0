/*
 * Records the first calls of an unmodified program, as doc/reference/recording.md describes.
 *
 * From recorder_start() to recorder_free() the recorder takes over the calling process's signals,
 * so that process must have one thread.
 */
#ifndef RUN_RECORD_RECORD_H
#define RUN_RECORD_RECORD_H

#include "sites/sites.h"

struct record_summary {
	const char *trace;
	size_t called;	  /* functions that ran */
	size_t functions; /* all in the recorded modules */
	size_t unarmed;	  /* those of them that could not take a trap */
	size_t unsized;	  /* symbols in code that are not known to be functions */
	size_t skipped;	  /* functions that the user left out */
	size_t modules;
	bool runs_on; /* the duration is over, and the program is not */
};

/* It must outlive the recorder. */
struct record_request {
	const char *const *command; /* ends with NULL */
	const char *trace;
	text_array module_patterns;
	const char *debug_file;
	struct site_options sites;
	double duration, phase_after; /* in seconds; 0 means never */
	const struct warnings *warnings;
	void (*on_trace_finished)(const struct record_summary *summary);
	/* The trace will not be finished. recorder_run() fails so, once the program has ended. */
	void (*on_failure)(const struct of_error *cause);
	/* The command has ended, as waitpid() would say, and has left descendants. */
	void (*on_command_ended)(int wait_status);
	/* A while later, which they are: "12 (httpd), 13 (httpd)". */
	void (*on_waiting)(const char *processes);
};

/* Whose fault a failure to start is. */
enum start_failure {
	START_RECORDER_FAILED,
	START_CANNOT_EXECUTE,
	START_NOT_FOUND,
};

struct recorder;

/* Loads the command and arms it. After a failure it has run no instruction. */
enum of_status recorder_start(const struct record_request *request, struct recorder **out,
			      enum start_failure *failure, struct of_error *err);
/* Runs until every descendant has ended. *@wait_status is the command's, as from waitpid(). */
enum of_status recorder_run(struct recorder *recorder, int *wait_status, struct of_error *err);
/* Kills whatever is still traced. */
void recorder_free(struct recorder *recorder);
DEFINE_AUTO(recorder)

#endif
