/*
 * Arms code as it is mapped: by the kernel at execve(), or by a dynamic loader's mmap(). That is
 * before any relocation, ifunc resolver or constructor, whichever loader it is.
 */
#ifndef RUN_RECORD_LOADING_H
#define RUN_RECORD_LOADING_H

#include "run/record/recorder.h"

/* After execve(). The first program loaded starts the recording. */
enum of_status load_program(struct recorder *recorder, struct task *task, struct of_error *err);
/* Finds the targets in a process whose parent is gone, and which has its traps already. */
enum of_status locate_targets(struct recorder *recorder, struct task *task, struct of_error *err);
enum of_status note_opened_file(struct task *task, uint64_t name_address, struct of_error *err);
/* At the end of an mmap() of code. */
enum of_status load_library(struct recorder *recorder, struct task *task,
			    const struct registers *call, struct of_error *err);

#endif
