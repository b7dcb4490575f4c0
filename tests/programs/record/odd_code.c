#include "scenario.h"

void one_byte(void), one_byte_neighbour(void), starts_with_a_trap(void);
int loops_to_its_start(int rounds, int sum), outer_entry(int number), passes_hidden_state(void);
extern const int sized_table, bare_table, unsized_table;

STEP(in_handler)

static void on_trap(int number)
{
	(void)number;
	step_in_handler();
}

static void calls_it_all(void)
{
	REQUIRE(sized_table == 11 && bare_table == 22 && unsized_table == 33);
	handle(SIGTRAP, on_trap, 0);
	starts_with_a_trap();
	mask_everything(SIG_BLOCK);
	one_byte_neighbour();
	one_byte();
	REQUIRE(loops_to_its_start(1000, 0) == 3000);
	REQUIRE(outer_entry(1) == 3);
	REQUIRE(passes_hidden_state() == 42);
}

SCENARIOS(SCENARIO(calls_it_all))
