#include "run/record/recorder.h"

/* A leader that has ended before its threads shows no mappings, and no program. */
static bool has_memory(const struct task *task)
{
	char start[2];
	return proc_read_link(task->id, "exe", start, sizeof start);
}

/*
 * Disarming a process gives it a copy of all the code, so of those that share it, only the eldest
 * is disarmed. The others, and any for which that fails, lose each trap when they meet it.
 */
void recorder_remove_traps(struct recorder *recorder)
{
	recorder->recording = false;
	recorder->end_time = recorder->phase_time = NEVER;
	SCOPED(id_table) struct id_table families = {0};
	ARRAY_EACH (task, recorder->tasks.all) {
		const struct space *space = (*task)->space;
		const pid_t *family = &space->family;
		uint32_t id;
		if (space->mapped.count && !space_has_living_ancestor(space) &&
		    id_table_find(&families, family, sizeof *family) == NO_INDEX &&
		    has_memory(*task) &&
		    id_table_add(&families, family, sizeof *family, &id, NULL) == OF_OK)
			space_disarm(space, (*task)->id);
	}
}

void recorder_give_up(struct recorder *recorder, const struct of_error *cause)
{
	if (recorder->failure.status == OF_OK) {
		recorder->failure = *cause;
		recorder->request->on_failure(cause);
	}
	recorder->waiting_time = clock_now() + SECOND;
	recorder_remove_traps(recorder);
}

void recorder_log(struct recorder *recorder, const struct event *event)
{
	struct of_error cause;
	if (journal_add(&recorder->journal, event, &cause) != OF_OK)
		recorder_give_up(recorder, &cause);
}

void recorder_warn_once(struct recorder *recorder, enum obstacle obstacle, const struct task *task,
			const char *problem)
{
	if (obstacle == OBSTACLE_CLOSED_MEMORY)
		recorder->journal.writer.has_gap = true;
	struct proc_status status;
	if (recorder->obstacles & obstacle || !proc_read_status(task->id, &status))
		return;
	recorder->obstacles |= obstacle;
	warnings_add(recorder->request->warnings, "process %d (%s) %s", task->process, status.name,
		     problem);
}
