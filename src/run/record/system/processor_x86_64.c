#include "run/record/system/processor.h"

#if defined(__x86_64__) && defined(__LP64__)

#include <elf.h>
#include <errno.h>
#include <linux/audit.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <ucontext.h>

enum {
	CODE_SEGMENT_64 = 0x33,
	INT3 = 0xcc,
};

#define REGISTER(name) offsetof(struct user_regs_struct, name)

_Static_assert(sizeof(struct user_regs_struct) <= offsetof(struct saved_registers, vector_set),
	       "the general registers fit");

static const uint8_t advice_loop[] = {
	0x0f, 0x05, /* 1: syscall */
	0x48, 0x8d,
	0x3c, 0x77, /* lea (%rdi,%rsi,2), %rdi */
	0xb8, SYS_madvise,
	0,    0,
	0, /* mov $SYS_madvise, %eax */
	0x4c, 0x39,
	0xd7,	    /* cmp %r10, %rdi */
	0x72, 0xf0, /* jb 1b */
	0x45, 0x31,
	0xd2, /* xor %r10d, %r10d */
	0xb8, SYS_rt_sigprocmask,
	0,    0,
	0,	    /* mov $SYS_rt_sigprocmask, %eax */
	0x0f, 0x05, /* syscall */
};

const struct processor processor = {
	.name = "x86-64",
	.machine = EM_X86_64,
	.audit_arch = AUDIT_ARCH_X86_64,
	.address_mask = UINT64_MAX,
	.instruction_alignment = 1,
	.trap = {{INT3}, 1},
	.trap_advance = 1,
	.trap_code = SI_KERNEL,
	.call = {{0x0f, 0x05}, 2},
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
			 [CALL_OPEN] = SYS_open,
			 [CALL_OPENAT] = SYS_openat,
			 [CALL_PTRACE] = SYS_ptrace,
			 [CALL_CLONE] = SYS_clone,
			 [CALL_CLONE3] = SYS_clone3,
			 [CALL_VFORK] = SYS_vfork,
			 [CALL_CLOSE] = SYS_close,
			 [CALL_EPOLL_WAIT] = SYS_epoll_wait,
			 [CALL_EPOLL_PWAIT] = SYS_epoll_pwait},
	.large_file_flag = 0100000,
	.red_zone = 128,
	.saved_mask_offset = offsetof(ucontext_t, uc_sigmask),
	.saved_result_offset = offsetof(ucontext_t, uc_mcontext.gregs[REG_RAX]),
};

bool processor_raises_trap(const uint8_t *code)
{
	return *code == INT3;
}

/* That takes an instruction of one byte. */
bool processor_can_pause_as_if_trapped(const uint8_t *code)
{
	/* Rows of the opcode map: push and pop; nop, xchg and pushf; string moves; flags. */
	unsigned row = *code >> 4;
	return row == 0x5 || row == 0x9 || (row == 0xa && *code >= 0xa4) || *code == 0xc3 ||
	       *code == 0xc9 || (*code >= 0xf8 && *code <= 0xfd);
}

bool processor_read(pid_t thread, struct registers *out)
{
	struct user_regs_struct raw;
	if (ptrace(PTRACE_GETREGS, thread, 0, &raw) != 0)
		return false;
	bool native = raw.cs == CODE_SEGMENT_64;
	*out = (struct registers){
		.native = native,
		.program_counter = raw.rip,
		.stack_pointer = raw.rsp,
		.call = native ? processor_kind_of_call(raw.orig_rax) : CALL_NONE,
		.call_number = raw.orig_rax,
		/* The result reads as ENOSYS until the call has been made. */
		.is_entering = (int64_t)raw.rax == -ENOSYS,
		.arguments = {raw.rdi, raw.rsi, raw.rdx, raw.r10, raw.r8, raw.r9},
		.result = raw.rax,
	};
	return true;
}

bool processor_read_finished_call(pid_t thread, struct registers *out)
{
	return processor_read(thread, out);
}

bool processor_read_program_counter(pid_t thread, uint64_t *out)
{
	errno = 0;
	*out = ptrace(PTRACE_PEEKUSER, thread, REGISTER(rip), 0);
	return errno == 0;
}

static bool set_register(pid_t thread, size_t offset, uint64_t value)
{
	return ptrace(PTRACE_POKEUSER, thread, offset, value) == 0;
}

bool processor_set_program_counter(pid_t thread, uint64_t address)
{
	return set_register(thread, REGISTER(rip), address);
}

bool processor_set_stack_pointer(pid_t thread, uint64_t address)
{
	return set_register(thread, REGISTER(rsp), address);
}

bool processor_set_argument(pid_t thread, unsigned index, uint64_t value)
{
	static const size_t offsets[] = {REGISTER(rdi), REGISTER(rsi), REGISTER(rdx),
					 REGISTER(r10)};
	return set_register(thread, offsets[index], value);
}

bool processor_set_result(pid_t thread, int64_t result)
{
	return set_register(thread, REGISTER(rax), result);
}

bool processor_repeat_call(pid_t thread, const struct registers *call)
{
	return set_register(thread, REGISTER(rax), call->call_number) &&
	       processor_set_program_counter(thread, call->program_counter - processor.call.size);
}

bool processor_prepare_call(pid_t thread, uint64_t address, enum call_kind call,
			    const uint64_t arguments[4])
{
	for (unsigned i = 0; i < 4; i++)
		processor_set_argument(thread, i, arguments[i]);
	/* With no call in progress, the kernel restarts none on the way back. */
	return set_register(thread, REGISTER(orig_rax), -1) &&
	       set_register(thread, REGISTER(rax), processor.call_numbers[call]) &&
	       processor_set_program_counter(thread, address);
}

/* A system call leaves the vector registers alone. */
bool processor_save(pid_t thread, struct saved_registers *out)
{
	return ptrace(PTRACE_GETREGS, thread, 0, out->general) == 0;
}

bool processor_restore(pid_t thread, struct saved_registers *saved)
{
	return ptrace(PTRACE_SETREGS, thread, 0, saved->general) == 0;
}

#endif
