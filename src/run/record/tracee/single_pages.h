/*
 * Makes the kernel map only the very page of a file that a process touches. It usually maps the
 * neighbours too, but not in these two cases:
 *   - The mapping is registered with a userfaultfd. Nothing is ever write-protected through that,
 *     so the program cannot tell. It needs Linux 6.7, and a sandbox that allows the call.
 *   - The neighbours are in other mappings. Different advice on every other page brings that about,
 *     which shows in /proc/PID/maps and counts against vm.max_map_count.
 */
#ifndef RUN_RECORD_TRACEE_SINGLE_PAGES_H
#define RUN_RECORD_TRACEE_SINGLE_PAGES_H

#include "run/record/tracee/tasks.h"

struct memory_range {
	uint64_t start, end;
};

struct single_pages {
	struct memory_range pages;
	struct memory_range mapping; /* that holds them */
	uint64_t idle_code;	     /* a page of code that no thread can run meanwhile */
	bool was_asked_before;	     /* in this process, or in one that it was forked from */
	const char *obstacle;	     /* set if neighbours are still mapped; it follows a subject */
};

/* For a task that is paused. */
enum of_status single_pages_ask(struct tasks *tasks, struct task *task,
				struct single_pages *request, bool *alive, struct of_error *err);

#endif
