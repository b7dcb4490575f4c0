/* The state of a recording, which the event loop and its handlers share. */
#ifndef RUN_RECORD_RECORDER_H
#define RUN_RECORD_RECORDER_H

#include "run/emulated/emulation.h"
#include "run/record/journal.h"
#include "run/record/launch.h"
#include "run/record/targets.h"

/* Each of these is warned about once. */
enum obstacle {
	OBSTACLE_PTRACE = 1 << 0,
	OBSTACLE_SET_ID = 1 << 1,
	OBSTACLE_CLOSED_MEMORY = 1 << 2, /* after it, the trace is not called complete */
	OBSTACLE_COPIED_CODE = 1 << 3,
	OBSTACLE_INEXACT_DATA = 1 << 4,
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

/* Ends the recording of calls. The program runs on. */
void recorder_remove_traps(struct recorder *recorder);
/* Adds an event to the trace. A failure ends the recording, but not the program. */
void recorder_log(struct recorder *recorder, const struct event *event);
void recorder_give_up(struct recorder *recorder, const struct of_error *cause);
void recorder_warn_once(struct recorder *recorder, enum obstacle obstacle, const struct task *task,
			const char *problem);

#endif
