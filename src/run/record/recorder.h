/* The state of a recording, and the handlers that the event loop in record.c calls. */
#ifndef RUN_RECORD_RECORDER_H
#define RUN_RECORD_RECORDER_H

#include "run/emulated/emulation.h"
#include "run/record/journal.h"
#include "run/record/launch.h"

/* Each of these is warned about once. */
enum obstacle {
	OBSTACLE_PTRACE = 1 << 0,
	OBSTACLE_SET_ID = 1 << 1,
	OBSTACLE_CLOSED_MEMORY = 1 << 2,
	OBSTACLE_COPIED_CODE = 1 << 3,
};

#define CLOSED_MEMORY_PROBLEM                                                                      \
	"is not fully recorded: its memory is closed to this user; record with CAP_SYS_PTRACE"

struct recorder {
	const struct record_request *request;
	struct launch launch;
	struct relay relay;
	struct tasks tasks;
	struct targets targets;
	struct journal journal;
	struct emulation emulation;

	bool command_loaded;
	bool recording; /* false before the command is loaded, and once the traps are out */
	int wait_status;
	unsigned obstacles;
	uint64_t start_time, phase_time, end_time, waiting_time; /* NEVER if not, or no more, due */
	bool startup_is_over;
	struct of_error failure; /* what ended the recording, while the program ran on */
};

/* record.c */

/* Adds an event to the trace. A failure ends the recording, but not the program. */
void recorder_log(struct recorder *recorder, const struct event *event);
void recorder_give_up(struct recorder *recorder, const struct of_error *cause);
void recorder_warn_once(struct recorder *recorder, enum obstacle obstacle, const struct task *task,
			const char *problem);

/* stops.c */

enum of_status handle_stop(struct recorder *recorder, const struct stop *stop,
			   struct of_error *err);

/* children.c */

/* For a @parent that has just made a thread or a process. */
enum of_status adopt_child_of(struct recorder *recorder, const struct task *parent,
			      struct of_error *err);
/* For a child that stops before its parent has reported it. Gives NULL if it has been killed. */
enum of_status adopt_stranger(struct recorder *recorder, pid_t id, struct task **out,
			      struct of_error *err);
/* At the first pause of a process that has inherited traps. It can be killed meanwhile. */
enum of_status settle_inherited_traps(struct recorder *recorder, struct task *task, bool *alive,
				      struct of_error *err);

/* loading.c */

/* After execve(). The first program loaded starts the recording. */
enum of_status load_program(struct recorder *recorder, struct task *task, struct of_error *err);
/* Finds the targets in a process whose parent is gone, and which has its traps already. */
enum of_status locate_targets(struct recorder *recorder, struct task *task, struct of_error *err);
enum of_status note_opened_file(struct task *task, uint64_t name_address, struct of_error *err);
/* At the end of an mmap() of code. */
enum of_status load_library(struct recorder *recorder, struct task *task,
			    const struct registers *call, struct of_error *err);

#endif
