#include "run/record/tracee/inject.h"

#include <elf.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

bool stacked_action_put(struct stacked_action *stacked, const struct task *task,
			const struct registers *registers, const struct kernel_action *action)
{
	stacked->address = registers->stack_pointer - processor.red_zone - sizeof *action;
	return space_read(task->space, stacked->address, &stacked->covered,
			  sizeof stacked->covered) &&
	       space_write(task->space, stacked->address, action, sizeof *action);
}

void stacked_action_remove(const struct stacked_action *stacked, const struct task *task)
{
	space_write(task->space, stacked->address, &stacked->covered, sizeof stacked->covered);
}

/* Resumes the task, with @signal, until it enters or leaves a system call. */
static enum of_status run_to_boundary(struct tasks *tasks, const struct task *task, int signal,
				      bool *alive, struct of_error *err)
{
	for (;;) {
		task_resume_to_call_boundary(task, signal);
		struct stop *stop;
		TRY(tasks_await(tasks, task, &stop, err));
		*alive = WIFSTOPPED(stop->status) && stop_event(stop) != PTRACE_EVENT_EXEC;
		if (!*alive)
			return OF_OK;
		stop->task = 0;
		if (stop_is_call_boundary(stop))
			return OF_OK;
		signal = stop_event(stop) ? 0 : WSTOPSIG(stop->status);
	}
}

enum of_status task_finish_call(struct tasks *tasks, const struct task *task, bool *alive,
				struct of_error *err)
{
	return run_to_boundary(tasks, task, 0, alive, err);
}

/* Every process has the same vDSO as the recorder, and it has a system call instruction. */
static uint64_t find_call_instruction(const struct space *space)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const Elf64_Ehdr *vdso = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
	if (!vdso || !space->vdso)
		return 0;
	const char *found = memmem(vdso, vdso->e_shoff, processor.call_instruction,
				   sizeof processor.call_instruction);
	return found ? space->vdso + (found - (const char *)vdso) : 0;
}

enum of_status inject_call(struct tasks *tasks, const struct task *task, enum call_kind call,
			   const uint64_t arguments[4], int signal, bool *alive,
			   struct of_error *err)
{
	uint64_t instruction = find_call_instruction(task->space), mask;
	if (!instruction)
		return FAIL(err, OF_E_SYSTEM,
			    "process %d has no vDSO, which the recorder needs to keep its SIGTRAP "
			    "handler; build it with the instrumentation runtime",
			    task->process);
	struct registers saved;
	*alive = processor_read(task->id, &saved) && task_read_mask(task, &mask);
	if (!*alive)
		return OF_OK;
	/* A signal that is blocked when it is passed on goes back in the queue. */
	task_write_mask(task, UINT64_MAX);
	processor_prepare_call(task->id, instruction, call, arguments);
	TRY(run_to_boundary(tasks, task, signal, alive, err));
	if (*alive)
		TRY(task_finish_call(tasks, task, alive, err));
	if (!*alive)
		return OF_OK;
	processor_restore(task->id, &saved);
	task_write_mask(task, mask);
	/* On that path the kernel restarts an interrupted call, and renews a group stop. */
	task_interrupt(task);
	return OF_OK;
}
