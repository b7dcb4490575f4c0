/* For every other processor. recorder_start() refuses before any of these functions is reached. */
#include "run/record/system/processor.h"

#if !defined(__LP64__) || !(defined(__x86_64__) || defined(__AARCH64EL__))

#pragma GCC diagnostic ignored "-Wunused-parameter"

const struct processor processor = {.name = NULL};

bool processor_raises_trap(const uint8_t *code)
{
	return false;
}

bool processor_can_pause_as_if_trapped(const uint8_t *code)
{
	return false;
}

bool processor_read(pid_t thread, struct registers *out)
{
	return false;
}

bool processor_read_finished_call(pid_t thread, struct registers *out)
{
	return false;
}

bool processor_read_program_counter(pid_t thread, uint64_t *out)
{
	return false;
}

bool processor_set_program_counter(pid_t thread, uint64_t address)
{
	return false;
}

bool processor_set_stack_pointer(pid_t thread, uint64_t address)
{
	return false;
}

bool processor_set_argument(pid_t thread, unsigned index, uint64_t value)
{
	return false;
}

bool processor_set_result(pid_t thread, int64_t result)
{
	return false;
}

bool processor_repeat_call(pid_t thread, const struct registers *call)
{
	return false;
}

bool processor_prepare_call(pid_t thread, uint64_t address, enum call_kind call,
			    const uint64_t arguments[4])
{
	return false;
}

bool processor_save(pid_t thread, struct saved_registers *out)
{
	return false;
}

bool processor_restore(pid_t thread, struct saved_registers *saved)
{
	return false;
}

#endif
