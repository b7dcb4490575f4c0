/* New threads and processes. A child and its parent report in either order. */
#ifndef RUN_RECORD_CHILDREN_H
#define RUN_RECORD_CHILDREN_H

#include "run/record/recorder.h"

/* For a @parent that has just made a thread or a process. */
enum of_status adopt_child_of(struct recorder *recorder, const struct task *parent,
			      struct of_error *err);
/* For a child that stops before its parent has reported it. Gives NULL if it has been killed. */
enum of_status adopt_stranger(struct recorder *recorder, pid_t id, struct task **out,
			      struct of_error *err);
/* At the first pause of a process that has inherited traps. It can be killed meanwhile. */
enum of_status settle_inherited_traps(struct recorder *recorder, struct task *task, bool *alive,
				      struct of_error *err);
/* Rids a process whose memory is closed of its traps, if *@is_done, by a call of its own. */
enum of_status drop_traps(struct recorder *recorder, struct task *task, bool *is_done, bool *alive,
			  struct of_error *err);

#endif
