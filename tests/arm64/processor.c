#include "../programs/record/scenario.h"

int starts_with_bti(void), starts_with_pac(void), lacks_a_landing_pad(void), passes_vectors(void);
void starts_with_another_trap(void);

STEP(in_handler)
STEP(last)

static void on_trap(int number)
{
	(void)number;
	step_in_handler();
	_exit(0);
}

static void calls_guarded_code(void)
{
	REQUIRE(starts_with_bti() == 1);
	/* A signature has few bits, and may happen to be 0. It depends on the stack pointer. */
	int was_signed = 0;
	for (int i = 0; i < 16; i++) {
		*(volatile char *)__builtin_alloca(16) = 0;
		was_signed |= starts_with_pac();
	}
	REQUIRE(was_signed);
	REQUIRE(passes_vectors() == 32);
	step_last();
}

/* At each trap the recorder then has the thread make a system call, to put the handler back. */
static void calls_guarded_code_blocked(void)
{
	handle(SIGTRAP, on_trap, 0);
	mask_everything(SIG_BLOCK);
	calls_guarded_code();
	REQUIRE(trap_goes_to(on_trap));
}

static void misses_a_landing_pad(void)
{
	step_last();
	lacks_a_landing_pad();
}

static void meets_its_own_trap(void)
{
	handle(SIGTRAP, on_trap, 0);
	starts_with_another_trap();
}

SCENARIOS(SCENARIO(calls_guarded_code), SCENARIO(calls_guarded_code_blocked),
	  SCENARIO(misses_a_landing_pad), SCENARIO(meets_its_own_trap))
