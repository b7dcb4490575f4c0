/*
 * Which pages of read-only data the program touches. Nothing is protected or trapped: the page
 * tables have the answer, and are read just before they go, at an exit, an execve() or a munmap().
 *
 * They are exact only if the kernel maps no neighbours of a page that is touched, which is what
 * tracee/single_pages.h sees to.
 */
#ifndef RUN_RECORD_DATA_WATCH_H
#define RUN_RECORD_DATA_WATCH_H

#include "run/record/recorder.h"

/* Each of these does nothing unless data is being recorded. */

/* After execve(), and before the task is resumed. */
void data_watch_note_program(const struct recorder *recorder, struct task *task);
/* At the start or the end of a system call. A library is whole once its loader stops mapping. */
void data_watch_note_call(struct task *task, const struct registers *call);
/* At a pause. *@alive turns false if the task is killed meanwhile. */
enum of_status data_watch_begin(struct recorder *recorder, struct task *task, bool *alive,
				struct of_error *err);

/* Adds to the trace what the task's process has touched, if it has data in this range. */
void data_watch_collect(struct recorder *recorder, const struct task *task, uint64_t start,
			uint64_t end);
/* The same for every process. */
void data_watch_collect_all(struct recorder *recorder);
/* At the task's last stop, and then at its end. */
void data_watch_note_exit(struct recorder *recorder, struct task *task);
void data_watch_note_end(struct recorder *recorder, const struct task *task);

#endif
