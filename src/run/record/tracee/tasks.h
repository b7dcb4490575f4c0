/* The traced threads, and the queue of their stops. */
#ifndef RUN_RECORD_TRACEE_TASKS_H
#define RUN_RECORD_TRACEE_TASKS_H

#include "run/record/tracee/space.h"
#include "run/record/tracee/stop_queue.h"

/* What the program has asked SIGTRAP to do. Threads share one. */
struct trap_action {
	unsigned users;
	struct kernel_action wanted;
};

/* Of a system call that has failed with EINTR. It lasts until the thread enters its next call. */
enum interruption {
	INTERRUPTION_NONE,
	INTERRUPTION_UNDONE,
	INTERRUPTION_STANDS,
};

/* Of read-only data that the thread has just mapped. */
enum data_stage {
	DATA_DONE,
	DATA_LOADING, /* more of the library may follow */
	DATA_DUE,     /* it is to be watched from the next pause on */
};

struct task {
	pid_t id, process;
	struct space *space;
	struct trap_action *action;
	bool blocks_trap;      /* as the program has it; a trap makes the kernel forget */
	bool mask_is_unknown;  /* read it at the next stop, which comes before any instruction */
	bool action_is_unsure; /* the kernel's may differ from `action`: check at the next pause */
	bool has_inherited;    /* it is a new process, and has not paused yet */
	bool is_exiting;       /* it has had its last stop, which it has only if data is recorded */
	enum data_stage data_stage;
	enum interruption interruption;
	uint64_t wait_deadline; /* of a restarted wait, whose end must be seen; or 0 */
	pid_t absorbed_sender;	/* of a SIGTRAP that was lost because a trap's was pending */
	char *last_opened;	/* the name that a library may have been asked for by */
};

/* For a task that is stopped. */
static inline struct remote task_memory(const struct task *task)
{
	return (struct remote){task->space->descriptor, task->id};
}

/* A zeroed table is empty. */
struct tasks {
	ARRAY(struct task *) all; /* by rising id */
	struct stop_queue queue;
};

struct task *tasks_find(const struct tasks *tasks, pid_t id);
/* The new task has neither a space nor an action yet. */
enum of_status tasks_add(struct tasks *tasks, pid_t id, pid_t process, struct task **out,
			 struct of_error *err);
void tasks_remove(struct tasks *tasks, pid_t id);
/* Kills and reaps those that are left. */
void tasks_deinit(struct tasks *tasks);

/* Gives the task an action of its own, in place of the one that it may have shared. */
enum of_status task_set_action(struct task *task, struct kernel_action wanted,
			       struct of_error *err);

/* Waits until a stop of @task is queued. It is valid until the queue changes. */
enum of_status tasks_await(struct tasks *tasks, const struct task *task, struct stop **out,
			   struct of_error *err);

/* False if it has been killed since it stopped. */
bool task_is_still_stopped(const struct task *task);
void task_resume(const struct task *task, int signal);
void task_resume_to_call_boundary(const struct task *task, int signal);
/* Has the task stop before its next instruction. For a stopped task: once it is resumed. */
void task_interrupt(const struct task *task);
/* Returns once the task can execute nothing more until one of its stops has been handled. */
void task_hold(const struct task *task);

bool task_read_mask(const struct task *task, uint64_t *mask);
void task_write_mask(const struct task *task, uint64_t mask);

#endif
