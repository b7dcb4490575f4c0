#include "run/record/system/seccomp.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "run/record/system/processor.h"

/* Stop at @call if the bits @mask in the low half of an argument equal @value. */
struct rule {
	enum call_kind call;
	unsigned argument;
	uint32_t mask, value;
	unsigned needs; /* enum followed */
};

static const struct rule rules[] = {
	{CALL_SIGACTION, 0, ~0u, SIGTRAP, 0},
	{CALL_SIGPROCMASK, 0, 0, 0, 0},
	{CALL_SIGRETURN, 0, 0, 0, 0},
	{CALL_TKILL, 1, ~0u, SIGTRAP, 0},
	{CALL_TGKILL, 2, ~0u, SIGTRAP, 0},
	{CALL_PTRACE, 0, 0, 0, 0},
	{CALL_EXECVE, 0, 0, 0, FOLLOW_DATA},
	{CALL_EXECVEAT, 0, 0, 0, FOLLOW_DATA},
	{CALL_MMAP, 2, PROT_EXEC, PROT_EXEC, FOLLOW_LIBRARIES},
	{CALL_MUNMAP, 0, 0, 0, FOLLOW_LIBRARIES},
	/* These are the flags that dynamic loaders open a library with. */
	{CALL_OPEN, 1, ~0u, O_RDONLY | O_CLOEXEC, FOLLOW_LIBRARIES},
	{CALL_OPENAT, 2, ~0u, O_RDONLY | O_CLOEXEC, FOLLOW_LIBRARIES},
};

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define UNLESS_EQUAL_SKIP(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, count)
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)

struct rule_code {
	struct sock_filter steps[6];
};

/* Other calls are allowed on their number alone, which lets the kernel cache the answer. */
static struct rule_code compile(const struct rule *rule)
{
	/* musl passes O_LARGEFILE, and glibc does not. */
	bool opens = rule->call == CALL_OPEN || rule->call == CALL_OPENAT;
	uint32_t mask = opens ? rule->mask & ~processor.large_file_flag : rule->mask;
	return (struct rule_code){{
		UNLESS_EQUAL_SKIP(processor.call_numbers[rule->call], 5),
		LOAD(args[rule->argument]),
		BPF_STMT(BPF_ALU | BPF_AND | BPF_K, mask),
		UNLESS_EQUAL_SKIP(rule->value, 1),
		RETURN(SECCOMP_RET_TRACE),
		RETURN(SECCOMP_RET_ALLOW),
	}};
}

static bool load(const struct sock_fprog *program)
{
	/* Without the flag, some kernels slow the program down with a Spectre mitigation. */
	return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
		       program) == 0;
}

bool seccomp_install(unsigned followed)
{
	struct sock_filter code[5 + COUNT_OF(rules) * 6] = {
		LOAD(arch),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, processor.audit_arch, 1, 0),
		RETURN(SECCOMP_RET_ALLOW),
		LOAD(nr),
	};
	struct sock_fprog program = {.len = 4, .filter = code};
	for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
		if (rule->needs & ~followed || !processor.call_numbers[rule->call])
			continue;
		struct rule_code compiled = compile(rule);
		for (size_t i = 0; i < COUNT_OF(compiled.steps); i++)
			code[program.len++] = compiled.steps[i];
	}
	code[program.len++] = (struct sock_filter)RETURN(SECCOMP_RET_ALLOW);
	/* An ordinary user gets a filter only by giving up set-uid programs. */
	return load(&program) ||
	       (errno == EACCES && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && load(&program));
}
