/* All that the recorder needs to know about the processor and its system call convention. */
#ifndef RUN_RECORD_SYSTEM_PROCESSOR_H
#define RUN_RECORD_SYSTEM_PROCESSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define LONGEST_TRAP 4

enum call_kind {
	CALL_NONE,
	CALL_OTHER,
	CALL_SIGACTION,
	CALL_SIGPROCMASK,
	CALL_SIGRETURN,
	CALL_TKILL,
	CALL_TGKILL,
	CALL_MMAP,
	CALL_MADVISE,
	CALL_OPEN,
	CALL_OPENAT,
	CALL_PTRACE,
	CALL_CLONE,
	CALL_CLONE3,
	CALL_VFORK,
	CALL_CLOSE,
	CALL_EPOLL_WAIT,
	CALL_EPOLL_PWAIT,
	CALL_KIND_COUNT
};

struct processor {
	bool supported;
	unsigned machine;	    /* EM_* */
	uint32_t audit_arch;	    /* as seccomp reports it */
	uint8_t trap[LONGEST_TRAP]; /* after it, the program counter points past it */
	unsigned trap_size;
	uint8_t call_instruction[2];
	unsigned red_zone;	    /* bytes below the stack pointer that are in use */
	unsigned saved_mask_offset; /* of the signal mask, from the stack pointer at rt_sigreturn */
	uint32_t call_numbers[CALL_KIND_COUNT];
};

extern const struct processor processor;

/* The kernel's struct sigaction. */
struct kernel_action {
	uint64_t handler, flags, restorer, mask;
};

/* A stopped thread, and the system call that it is in, if any. */
struct registers {
	bool native; /* false in a 32-bit program */
	uint64_t stack_pointer;
	enum call_kind call;
	uint64_t arguments[6];
	int64_t result;
	uint64_t raw[27];
};

/* Each returns false if the thread has been killed. */
bool processor_read(pid_t thread, struct registers *out);
bool processor_read_program_counter(pid_t thread, uint64_t *out);
/* Puts back exactly what processor_read() found. */
bool processor_restore(pid_t thread, const struct registers *saved);
bool processor_set_program_counter(pid_t thread, uint64_t address);
bool processor_set_stack_pointer(pid_t thread, uint64_t address);
bool processor_set_argument(pid_t thread, unsigned index, uint64_t value);
/* Makes the thread's next instruction the system call instruction at @address. */
bool processor_prepare_call(pid_t thread, uint64_t address, enum call_kind call,
			    const uint64_t arguments[4]);
bool processor_set_result(pid_t thread, int64_t result);

/* Whether the system call of this @number returns what it has done so far, when interrupted. */
bool processor_call_can_end_short(uint64_t number);

/* Whether a thread can be one byte past @first_byte by having executed it. */
bool processor_is_whole_instruction(uint8_t first_byte);

#endif
