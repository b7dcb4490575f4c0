#include "run/record/system/processor.h"

#include "base/memory.h"

#if defined(__x86_64__) && defined(__LP64__)

#include <elf.h>
#include <errno.h>
#include <linux/audit.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <ucontext.h>

enum {
	CODE_SEGMENT_64 = 0x33,
};

#define REGISTER(name) offsetof(struct user_regs_struct, name)

_Static_assert(sizeof(struct user_regs_struct) == sizeof((struct registers){0}.raw), "raw fits");

const struct processor processor = {
	.supported = true,
	.machine = EM_X86_64,
	.audit_arch = AUDIT_ARCH_X86_64,
	.trap = {0xcc},
	.trap_size = 1,
	.call_instruction = {0x0f, 0x05},
	.red_zone = 128,
	.saved_mask_offset = offsetof(ucontext_t, uc_sigmask),
	.call_numbers = {[CALL_SIGACTION] = SYS_rt_sigaction,
			 [CALL_SIGPROCMASK] = SYS_rt_sigprocmask,
			 [CALL_SIGRETURN] = SYS_rt_sigreturn,
			 [CALL_TKILL] = SYS_tkill,
			 [CALL_TGKILL] = SYS_tgkill,
			 [CALL_MMAP] = SYS_mmap,
			 [CALL_MADVISE] = SYS_madvise,
			 [CALL_OPEN] = SYS_open,
			 [CALL_OPENAT] = SYS_openat,
			 [CALL_PTRACE] = SYS_ptrace,
			 [CALL_CLONE] = SYS_clone,
			 [CALL_CLONE3] = SYS_clone3,
			 [CALL_VFORK] = SYS_vfork,
			 [CALL_CLOSE] = SYS_close,
			 [CALL_EPOLL_WAIT] = SYS_epoll_wait,
			 [CALL_EPOLL_PWAIT] = SYS_epoll_pwait},
};

static enum call_kind kind_of_call(uint64_t number)
{
	for (enum call_kind kind = CALL_OTHER + 1; kind < CALL_KIND_COUNT; kind++)
		if (processor.call_numbers[kind] == number)
			return kind;
	return (int64_t)number < 0 ? CALL_NONE : CALL_OTHER;
}

bool processor_read(pid_t thread, struct registers *out)
{
	struct user_regs_struct raw;
	if (ptrace(PTRACE_GETREGS, thread, 0, &raw) != 0)
		return false;
	bool native = raw.cs == CODE_SEGMENT_64;
	*out = (struct registers){
		.native = native,
		.stack_pointer = raw.rsp,
		.call = native ? kind_of_call(raw.orig_rax) : CALL_NONE,
		.arguments = {raw.rdi, raw.rsi, raw.rdx, raw.r10, raw.r8, raw.r9},
		.result = raw.rax,
	};
	memcpy(out->raw, &raw, sizeof raw);
	return true;
}

bool processor_read_program_counter(pid_t thread, uint64_t *out)
{
	errno = 0;
	*out = ptrace(PTRACE_PEEKUSER, thread, REGISTER(rip), 0);
	return errno == 0;
}

bool processor_restore(pid_t thread, const struct registers *saved)
{
	return ptrace(PTRACE_SETREGS, thread, 0, saved->raw) == 0;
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

bool processor_prepare_call(pid_t thread, uint64_t address, enum call_kind call,
			    const uint64_t arguments[4])
{
	for (unsigned i = 0; i < 4; i++)
		processor_set_argument(thread, i, arguments[i]);
	/* With no call in progress, the kernel restarts none on the way back. */
	return set_register(thread, REGISTER(orig_rax), -1) &&
	       processor_set_result(thread, processor.call_numbers[call]) &&
	       processor_set_program_counter(thread, address);
}

bool processor_set_result(pid_t thread, int64_t result)
{
	return set_register(thread, REGISTER(rax), result);
}

bool processor_call_can_end_short(uint64_t number)
{
	static const uint32_t transfers[] = {SYS_write,	   SYS_writev,	 SYS_pwritev2, SYS_sendto,
					     SYS_sendmsg,  SYS_sendmmsg, SYS_sendfile, SYS_splice,
					     SYS_recvfrom, SYS_recvmsg,	 SYS_recvmmsg};
	for (size_t i = 0; i < COUNT_OF(transfers); i++)
		if (transfers[i] == number)
			return true;
	return false;
}

bool processor_is_whole_instruction(uint8_t first_byte)
{
	/* Rows of the opcode map: push and pop; nop, xchg and pushf; string moves; flags. */
	unsigned row = first_byte >> 4;
	return row == 0x5 || row == 0x9 || (row == 0xa && first_byte >= 0xa4) ||
	       first_byte == 0xc3 || first_byte == 0xc9 ||
	       (first_byte >= 0xf8 && first_byte <= 0xfd);
}

#else

/* recorder_start() refuses before any of these is reached. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

const struct processor processor = {.supported = false};

bool processor_read(pid_t thread, struct registers *out)
{
	return false;
}

bool processor_read_program_counter(pid_t thread, uint64_t *out)
{
	return false;
}

bool processor_restore(pid_t thread, const struct registers *saved)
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

bool processor_prepare_call(pid_t thread, uint64_t address, enum call_kind call,
			    const uint64_t arguments[4])
{
	return false;
}

bool processor_set_result(pid_t thread, int64_t result)
{
	return false;
}

bool processor_call_can_end_short(uint64_t number)
{
	return false;
}

bool processor_is_whole_instruction(uint8_t first_byte)
{
	return false;
}

#endif
