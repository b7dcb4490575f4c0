/* Traps, in this process's own memory. */
#include "run/record/tracee/patch.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "support.h"

enum {
	SITES = 4,
	SPACING = 16,
};

/* An entry with two dependents, and another entry. */
struct example {
	_Alignas(SPACING) uint8_t code[SITES * SPACING];
	struct site sites[SITES];
	struct trap traps[SITES];
	struct site_list list;
	struct target target;
	struct mapped_code range;
	struct remote memory;
};

static int set_up(void **state)
{
	static struct example e;
	e = (struct example){
		.sites = {{.address = 0, .dependents = 2},
			  {.address = 16},
			  {.address = 32},
			  {.address = 48}},
		.traps = {[1].state = TRAP_DEFERRED, [2].state = TRAP_DEFERRED},
		.list.sites = {e.sites, SITES, SITES},
		.target = {.list = &e.list, .traps = e.traps},
		.range = {.target = &e.target,
			  .start = (uintptr_t)e.code,
			  .end = (uintptr_t)e.code + sizeof e.code,
			  .bias = (uintptr_t)e.code},
		.memory.descriptor = open("/proc/self/mem", O_RDWR | O_CLOEXEC),
	};
	memset(e.code, 0x11, sizeof e.code);
	*state = &e;
	return e.memory.descriptor < 0;
}

static int tear_down(void **state)
{
	return close(((struct example *)*state)->memory.descriptor);
}

static void expect_traps(const struct example *e, const char *expected)
{
	char found[SITES + 1] = "";
	for (size_t i = 0; i < SITES; i++)
		found[i] = patch_has_trap(e->memory, e->range.start + i * SPACING) ? 'x' : '-';
	assert_string_equal(found, expected);
}

static void dependents_are_armed_when_their_site_is_cleared(void **state)
{
	struct example *e = *state;
	assert_true(patch_arm(e->memory, &e->range, -1));
	expect_traps(e, "x--x");

	target_release_dependents(&e->target, 0);
	/* Two threads may both have met the trap. */
	for (int thread = 0; thread < 2; thread++) {
		assert_true(patch_clear(e->memory,
					&(struct site_address){e->range, 0, e->range.start}, true));
		expect_traps(e, "-xxx");
	}
	assert_int_equal(e->target.unarmed, 0);

	patch_disarm(e->memory, &e->range);
	for (size_t i = 0; i < sizeof e->code; i++)
		assert_int_equal(e->code[i], 0x11);
}

static void dependents_of_a_site_that_takes_no_trap_are_armed_at_once(void **state)
{
	struct example *e = *state;
	memcpy(e->code, processor.trap.bytes, processor.trap.size);
	assert_true(patch_arm(e->memory, &e->range, -1));
	expect_traps(e, "xxxx");
	assert_int_equal(e->traps[0].state, TRAP_NONE);
	assert_int_equal(e->target.unarmed, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(dependents_are_armed_when_their_site_is_cleared,
						set_up, tear_down),
		cmocka_unit_test_setup_teardown(
			dependents_of_a_site_that_takes_no_trap_are_armed_at_once, set_up,
			tear_down),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
