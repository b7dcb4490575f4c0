/*
 * x0 is both the first argument of a system call and its result. By the time of a signal or a
 * pause the kernel shows no call any more, and has already rewound one that it means to restart.
 */
#include "run/record/system/processor.h"

#if defined(__aarch64__) && defined(__AARCH64EL__) && defined(__LP64__)

#include <elf.h>
#include <errno.h>
#include <linux/audit.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <ucontext.h>

#include "run/record/system/proc.h"

#define BRK 0xd4200000u
#define BRK_OPERAND 0x001fffe0u
#define SVC 0xd4000001u
#define INSTRUCTION(word)                                                                          \
	{                                                                                          \
		{(word)&0xff, (word) >> 8 & 0xff, (word) >> 16 & 0xff, (word) >> 24}, 4            \
	}

/* In PSTATE: the kind of indirect branch that led here, which BTI checks the landing against. */
#define BRANCH_TYPE ((uint64_t)3 << 10)

enum {
	DIRECTION_REGISTER = 7, /* reads as 0 at the start of a call, and as 1 at its end */
	NUMBER_REGISTER = 8,
	STACK_POINTER = 31,
	PROGRAM_COUNTER = 32,
	NO_CALL = -1,
	STREAMING_VECTOR_SET = 0x40b, /* NT_ARM_SSVE, which older headers lack */
	VECTORS_ARE_SCALABLE = 1,     /* SVE_PT_REGS_SVE */
};

/* The kernel's struct user_sve_header, whose header file clashes with the C library's. */
struct vector_header {
	uint32_t size, most_size;
	uint16_t length, most_length, flags, reserved;
};

_Static_assert(sizeof(struct user_regs_struct) <= offsetof(struct saved_registers, vector_set),
	       "the general registers fit");

static const uint32_t advice_loop[] = {
	0xaa0003e4,			      /* mov x4, x0 */
	SVC,				      /* 1: svc 0 */
	0x8b010484,			      /* add x4, x4, x1, lsl 1 */
	0xaa0403e0,			      /* mov x0, x4 */
	0xeb03009f,			      /* cmp x4, x3 */
	0x54ffff83,			      /* b.lo 1b */
	0xd2800003,			      /* mov x3, 0 */
	0xd2800008 | SYS_rt_sigprocmask << 5, /* mov x8, SYS_rt_sigprocmask */
	SVC,
};

const struct processor processor = {
	.name = "AArch64",
	.machine = EM_AARCH64,
	.audit_arch = AUDIT_ARCH_AARCH64,
	.address_mask = UINT64_MAX >> 8,
	.instruction_alignment = 4,
	.trap = INSTRUCTION(BRK),
	.trap_advance = 0,
	.trap_code = TRAP_BRKPT,
	.call = INSTRUCTION(SVC),
	.advice_loop = advice_loop,
	.advice_loop_size = sizeof advice_loop,
	.call_numbers = {[CALL_SIGACTION] = SYS_rt_sigaction,
			 [CALL_SIGPROCMASK] = SYS_rt_sigprocmask,
			 [CALL_SIGRETURN] = SYS_rt_sigreturn,
			 [CALL_TKILL] = SYS_tkill,
			 [CALL_TGKILL] = SYS_tgkill,
			 [CALL_MMAP] = SYS_mmap,
			 [CALL_MUNMAP] = SYS_munmap,
			 [CALL_MADVISE] = SYS_madvise,
			 [CALL_MPROTECT] = SYS_mprotect,
			 [CALL_USERFAULTFD] = SYS_userfaultfd,
			 [CALL_EXECVE] = SYS_execve,
			 [CALL_EXECVEAT] = SYS_execveat,
			 [CALL_OPENAT] = SYS_openat,
			 [CALL_PTRACE] = SYS_ptrace,
			 [CALL_CLONE] = SYS_clone,
			 [CALL_CLONE3] = SYS_clone3,
			 [CALL_CLOSE] = SYS_close,
			 [CALL_EPOLL_PWAIT] = SYS_epoll_pwait},
	.large_file_flag = 0400000,
	.red_zone = 0,
	.saved_mask_offset = sizeof(siginfo_t) + offsetof(ucontext_t, uc_sigmask),
	.saved_result_offset = sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext.regs[0]),
};

bool processor_raises_trap(const uint8_t *code)
{
	uint32_t word;
	memcpy(&word, code, sizeof word);
	return (word & ~BRK_OPERAND) == BRK;
}

/* A trap leaves the program counter at the trap, as does a signal that comes just before it. */
bool processor_can_pause_as_if_trapped(const uint8_t *code)
{
	(void)code;
	return true;
}

/* Gives the size of what was read, which is smaller for a 32-bit program; 0 on failure. */
static size_t read_set(pid_t thread, unsigned set, void *bytes, size_t size)
{
	struct iovec span = {bytes, size};
	return ptrace(PTRACE_GETREGSET, thread, (long)set, &span) == 0 ? span.iov_len : 0;
}

static bool write_set(pid_t thread, unsigned set, void *bytes, size_t size)
{
	return ptrace(PTRACE_SETREGSET, thread, (long)set, &(struct iovec){bytes, size}) == 0;
}

static bool read_general(pid_t thread, struct user_regs_struct *raw)
{
	return read_set(thread, NT_PRSTATUS, raw, sizeof *raw) == sizeof *raw;
}

static bool set_call_in_progress(pid_t thread, int number)
{
	return write_set(thread, NT_ARM_SYSTEM_CALL, &number, sizeof number);
}

bool processor_read(pid_t thread, struct registers *out)
{
	struct user_regs_struct raw;
	int number;
	if (!read_set(thread, NT_ARM_SYSTEM_CALL, &number, sizeof number))
		return false;
	*out = (struct registers){.call = CALL_NONE};
	if (!read_general(thread, &raw))
		return true;
	*out = (struct registers){
		.native = true,
		.program_counter = raw.pc,
		.stack_pointer = raw.sp,
		.call = processor_kind_of_call(number),
		.call_number = raw.regs[NUMBER_REGISTER],
		.is_entering = raw.regs[DIRECTION_REGISTER] == 0,
		.result = raw.regs[0],
	};
	memcpy(out->arguments, raw.regs, sizeof out->arguments);
	return true;
}

/* The kernel keeps the first argument, but shows it only in /proc, and only during a call. */
bool processor_read_finished_call(pid_t thread, struct registers *out)
{
	if (!processor_read(thread, out))
		return false;
	uint64_t address = out->program_counter - processor.call.size;
	if (!out->native || out->call != CALL_NONE ||
	    (uint32_t)ptrace(PTRACE_PEEKTEXT, thread, address, 0) != SVC)
		return true;
	if (set_call_in_progress(thread, out->call_number) &&
	    proc_read_first_argument(thread, &out->arguments[0]))
		out->call = processor_kind_of_call(out->call_number);
	return set_call_in_progress(thread, NO_CALL);
}

bool processor_read_program_counter(pid_t thread, uint64_t *out)
{
	struct user_regs_struct raw;
	if (!read_general(thread, &raw))
		return false;
	*out = raw.pc;
	return true;
}

static bool set_register(pid_t thread, unsigned index, uint64_t value)
{
	uint64_t words[sizeof(struct user_regs_struct) / sizeof value];
	if (read_set(thread, NT_PRSTATUS, words, sizeof words) != sizeof words)
		return false;
	words[index] = value;
	return write_set(thread, NT_PRSTATUS, words, sizeof words);
}

bool processor_set_program_counter(pid_t thread, uint64_t address)
{
	return set_register(thread, PROGRAM_COUNTER, address);
}

bool processor_set_stack_pointer(pid_t thread, uint64_t address)
{
	return set_register(thread, STACK_POINTER, address);
}

bool processor_set_argument(pid_t thread, unsigned index, uint64_t value)
{
	return set_register(thread, index, value);
}

bool processor_set_result(pid_t thread, int64_t result)
{
	return processor_set_argument(thread, 0, result);
}

bool processor_repeat_call(pid_t thread, const struct registers *call)
{
	return processor_set_argument(thread, 0, call->arguments[0]) &&
	       processor_set_program_counter(thread, call->program_counter - processor.call.size);
}

bool processor_prepare_call(pid_t thread, uint64_t address, enum call_kind call,
			    const uint64_t arguments[4])
{
	struct user_regs_struct raw;
	if (!read_general(thread, &raw))
		return false;
	memcpy(raw.regs, arguments, 4 * sizeof *arguments);
	raw.regs[NUMBER_REGISTER] = processor.call_numbers[call];
	raw.pc = address;
	raw.pstate &= ~BRANCH_TYPE;
	return write_set(thread, NT_PRSTATUS, &raw, sizeof raw);
}

static struct vector_header vector_header_of(const struct saved_registers *saved)
{
	struct vector_header header;
	memcpy(&header, saved->vectors, sizeof header);
	return header;
}

static bool save_vectors(pid_t thread, unsigned set, struct saved_registers *out)
{
	size_t size = read_set(thread, set, out->vectors, sizeof out->vectors);
	if (size < sizeof(struct vector_header))
		return false;
	struct vector_header header = vector_header_of(out);
	return header.flags & VECTORS_ARE_SCALABLE && header.size > sizeof header;
}

/* A system call clears what SVE adds to the vector registers, and ends SME's streaming mode. */
bool processor_save(pid_t thread, struct saved_registers *out)
{
	out->vector_set = save_vectors(thread, STREAMING_VECTOR_SET, out) ? STREAMING_VECTOR_SET
			  : save_vectors(thread, NT_ARM_SVE, out)	  ? NT_ARM_SVE
									  : 0;
	return read_set(thread, NT_PRSTATUS, out->general, sizeof(struct user_regs_struct));
}

bool processor_restore(pid_t thread, struct saved_registers *saved)
{
	if (saved->vector_set)
		write_set(thread, saved->vector_set, saved->vectors, vector_header_of(saved).size);
	return write_set(thread, NT_PRSTATUS, saved->general, sizeof(struct user_regs_struct));
}

#endif
