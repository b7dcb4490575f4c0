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
	return remote_read(task_memory(task), stacked->address, &stacked->covered,
			   sizeof stacked->covered) &&
	       remote_write(task_memory(task), stacked->address, action, sizeof *action);
}

void stacked_action_remove(const struct stacked_action *stacked, const struct task *task)
{
	remote_write(task_memory(task), stacked->address, &stacked->covered,
		     sizeof stacked->covered);
}

/* Resumes the task, with @signal, until the filter stops it or else to any call's boundary. */
static enum of_status run_task(struct tasks *tasks, const struct task *task, int signal,
			       bool to_filter, bool *alive, struct of_error *err)
{
	for (;;) {
		ptrace(to_filter ? PTRACE_CONT : PTRACE_SYSCALL, task->id, 0, (long)signal);
		struct stop *stop;
		TRY(tasks_await(tasks, task, &stop, err));
		*alive = WIFSTOPPED(stop->status) && stop_event(stop) != PTRACE_EVENT_EXEC &&
			 stop_event(stop) != PTRACE_EVENT_EXIT;
		if (!*alive)
			return OF_OK;
		stop->task = 0;
		if (to_filter ? stop_event(stop) == PTRACE_EVENT_SECCOMP
			      : stop_is_call_boundary(stop))
			return OF_OK;
		signal = stop_event(stop) ? 0 : WSTOPSIG(stop->status);
	}
}

static enum of_status run_to_boundary(struct tasks *tasks, const struct task *task, int signal,
				      bool *alive, struct of_error *err)
{
	return run_task(tasks, task, signal, false, alive, err);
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
	const uint8_t *vdso = (const uint8_t *)getauxval(AT_SYSINFO_EHDR);
	if (!vdso || !space->vdso)
		return 0;
	size_t size = ((const Elf64_Ehdr *)vdso)->e_shoff;
	for (size_t at = 0; at + processor.call.size <= size; at += processor.instruction_alignment)
		if (memcmp(vdso + at, processor.call.bytes, processor.call.size) == 0)
			return space->vdso + at;
	return 0;
}

static bool is_about_to_call(const struct task *task)
{
	uint64_t address;
	uint8_t code[LONGEST_INSTRUCTION];
	return processor_read_program_counter(task->id, &address) &&
	       remote_read(task_memory(task), address, code, processor.call.size) &&
	       memcmp(code, processor.call.bytes, processor.call.size) == 0;
}

static enum of_status make_call(struct tasks *tasks, const struct task *task, uint64_t instruction,
				struct injection *injection, bool *alive, struct of_error *err)
{
	struct saved_registers saved;
	*alive = processor_save(task->id, &saved) &&
		 processor_prepare_call(task->id, instruction, injection->call,
					injection->arguments);
	if (*alive)
		TRY(run_task(tasks, task, injection->signal, injection->loop_address, alive, err));
	if (*alive)
		TRY(task_finish_call(tasks, task, alive, err));
	struct registers after;
	*alive = *alive && processor_read(task->id, &after) && processor_restore(task->id, &saved);
	injection->result = *alive ? after.result : 0;
	return OF_OK;
}

enum of_status inject_call(struct tasks *tasks, struct task *task, struct injection *injection,
			   bool *alive, struct of_error *err)
{
	uint64_t mask, instruction = injection->loop_address ? injection->loop_address
							     : find_call_instruction(task->space);
	if (!instruction)
		return FAIL(err, OF_E_SYSTEM,
			    "process %d has no vDSO, which the recorder needs to keep its SIGTRAP "
			    "handler; build it with the instrumentation runtime",
			    task->process);
	*alive = task_read_mask(task, &mask);
	if (!*alive)
		return OF_OK;
	/* A signal that is blocked when it is passed on goes back in the queue. */
	task_write_mask(task, UINT64_MAX);
	TRY(make_call(tasks, task, instruction, injection, alive, err));
	/* The task may have been rewound from a call that the signal is meant to interrupt. */
	if (*alive && injection->signal && is_about_to_call(task)) {
		TRY(run_to_boundary(tasks, task, 0, alive, err));
		task->interruption = INTERRUPTION_NONE;
	}
	if (!*alive)
		return OF_OK;
	task_write_mask(task, mask);
	/* On that path the kernel restarts an interrupted call, and renews a group stop. */
	task_interrupt(task);
	return OF_OK;
}
