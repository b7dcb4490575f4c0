/*
 * All that the recorder needs to know about the processor and its system call convention. Each
 * processor is one file, processor_NAME.c, which is empty when compiled for another.
 */
#ifndef RUN_RECORD_SYSTEM_PROCESSOR_H
#define RUN_RECORD_SYSTEM_PROCESSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Of a trap, and of the instruction that makes a system call. */
#define LONGEST_INSTRUCTION 4
#define LONGEST_LOOP 36

enum call_kind {
	CALL_NONE,
	CALL_OTHER,
	CALL_SIGACTION,
	CALL_SIGPROCMASK,
	CALL_SIGRETURN,
	CALL_TKILL,
	CALL_TGKILL,
	CALL_MMAP,
	CALL_MUNMAP,
	CALL_MADVISE,
	CALL_MPROTECT,
	CALL_USERFAULTFD,
	CALL_EXECVE,
	CALL_EXECVEAT,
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

struct instruction {
	uint8_t bytes[LONGEST_INSTRUCTION];
	unsigned size;
};

struct processor {
	const char *name;      /* NULL if programs cannot be recorded here */
	unsigned machine;      /* EM_* */
	uint32_t audit_arch;   /* as seccomp reports it */
	uint64_t address_mask; /* the other bits of a pointer are a tag */
	unsigned instruction_alignment;

	struct instruction trap;
	unsigned trap_advance; /* how far past a trap the program counter then is */
	int trap_code;	       /* the si_code of its SIGTRAP */

	struct instruction call;
	/*
	 * Code that repeats madvise(), with its address raised by twice its length, while that is
	 * below the fourth argument. It then makes a call to rt_sigprocmask that fails, to stop at
	 * the filter.
	 */
	const void *advice_loop;
	unsigned advice_loop_size;
	uint32_t call_numbers[CALL_KIND_COUNT]; /* 0 if there is no such call */
	uint32_t large_file_flag;		/* the kernel's O_LARGEFILE */

	unsigned red_zone; /* bytes below the stack pointer that are in use */
	/* Where rt_sigreturn finds the signal mask and the result register, from the stack pointer.
	 */
	unsigned saved_mask_offset, saved_result_offset;
};

extern const struct processor processor;

static inline enum call_kind processor_kind_of_call(int64_t number)
{
	for (enum call_kind kind = CALL_OTHER + 1; number > 0 && kind < CALL_KIND_COUNT; kind++)
		if (processor.call_numbers[kind] == number)
			return kind;
	return number < 0 ? CALL_NONE : CALL_OTHER;
}

/* Whether the instruction at @code raises the same signal as the recorder's trap. */
bool processor_raises_trap(const uint8_t *code);
/* Whether a thread can be where a trap at @code would leave it, without any trap. */
bool processor_can_pause_as_if_trapped(const uint8_t *code);

/* The kernel's struct sigaction. */
struct kernel_action {
	uint64_t handler, flags, restorer, mask;
};

/* A stopped thread, and the system call that it is in, if any. */
struct registers {
	bool native; /* false in a 32-bit program */
	uint64_t program_counter, stack_pointer;
	enum call_kind call;
	uint64_t call_number;
	bool is_entering;      /* at a stop for the start or the end of a call: which one */
	uint64_t arguments[6]; /* the result may have replaced the first */
	int64_t result;
};

/* Each of the rest returns false if the thread has been killed. */
bool processor_read(pid_t thread, struct registers *out);
/* At a signal or a pause: as processor_read(), with the whole call that has just returned. */
bool processor_read_finished_call(pid_t thread, struct registers *out);
bool processor_read_program_counter(pid_t thread, uint64_t *out);

bool processor_set_program_counter(pid_t thread, uint64_t address);
bool processor_set_stack_pointer(pid_t thread, uint64_t address);
bool processor_set_argument(pid_t thread, unsigned index, uint64_t value);
bool processor_set_result(pid_t thread, int64_t result);
/* Has the thread make the call that processor_read_finished_call() found once more. */
bool processor_repeat_call(pid_t thread, const struct registers *call);
/* Makes the thread's next instruction the system call instruction at @address. */
bool processor_prepare_call(pid_t thread, uint64_t address, enum call_kind call,
			    const uint64_t arguments[4]);

/* Every register that a system call may change, in the processor's own layout. */
struct saved_registers {
	uint64_t general[34];
	unsigned vector_set;
	_Alignas(16) uint8_t vectors[9 << 10];
};

bool processor_save(pid_t thread, struct saved_registers *out);
bool processor_restore(pid_t thread, struct saved_registers *saved);

#endif
