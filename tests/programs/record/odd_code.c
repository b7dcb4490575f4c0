#include "scenario.h"

#include <sys/mman.h>

enum {
	PAGE = 16384 /* the largest that is tested */
};

void on_its_own_page(void), one_byte(void), one_byte_neighbour(void), starts_with_a_trap(void);
int loops_to_its_start(int rounds, int sum), outer_entry(int number), passes_hidden_state(void);
extern const int sized_table, bare_table, unsized_table;

STEP(in_handler)
STEP(after_move)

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

static void *map_code(void *place, int flags)
{
	void *code = mmap(place, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
	REQUIRE(code != MAP_FAILED);
	return code;
}

static void *copy_code(char *to, const void *from)
{
	memcpy(to, from, PAGE);
	__builtin___clear_cache(to, to + PAGE);
	return to;
}

/* As programs do to get huge pages. */
static void moves_its_code(void)
{
	void *copy = copy_code(map_code(NULL, 0), on_its_own_page);
	copy_code(map_code(on_its_own_page, MAP_FIXED), copy);
	on_its_own_page();
	step_after_move();
}

static void runs_a_copy(void)
{
	((void (*)(void))copy_code(map_code(NULL, 0), on_its_own_page))();
}

SCENARIOS(SCENARIO(calls_it_all), SCENARIO(moves_its_code), SCENARIO(runs_a_copy))
