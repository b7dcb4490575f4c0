/* The arguments of a program that has been executed, and has not yet run an instruction. */
#ifndef RUN_EMULATED_ARGUMENTS_H
#define RUN_EMULATED_ARGUMENTS_H

#include "run/record/tracee/tasks.h"

/* Copies argument @index into @text. False if there is none, or it does not fit. */
bool arguments_read(const struct task *task, size_t index, char *text, size_t size);

/* Puts an option and its value after the program's name. /proc/PID/cmdline stays as it is. */
enum of_status arguments_insert(const struct task *task, const char *option, const char *value,
				struct of_error *err);

#endif
