/* Many processes, which share much code. */
#include "scenario.h"

#include <sys/prctl.h>

enum {
	WORKERS = 60,
	CODE_KIB = 1024,
};

/* 256 functions, each on 4 KiB of its own, and a table of them. */
__asm__(".macro spread_function\n"
	".text; .balign 4096; .type spread\\@, %function\n"
	"spread\\@: nop; ret; .size spread\\@, . - spread\\@\n"
	".data; .quad spread\\@\n"
	".endm\n"
	".pushsection .data; .balign 8; spread_functions:\n"
	".rept 256; spread_function; .endr\n"
	".data; .quad 0; .popsection");
extern void (*const spread_functions[])(void) __attribute__((visibility("hidden")));

STEP(in_worker)
STEP(in_last_worker)
STEP(in_request)
STEP(last)

static pid_t workers[WORKERS];
static int gate[2];

/* Each runs @work, if there is any, once all of them exist. */
static void start_workers(void (*work)(int index))
{
	REQUIRE(pipe(gate) == 0);
	for (int i = 0; i < WORKERS; i++) {
		if ((workers[i] = fork()) != 0)
			continue;
		char nothing;
		close(gate[1]);
		REQUIRE(read(gate[0], &nothing, 1) == 0);
		if (work)
			work(i);
		_exit(0);
	}
}

static void finish_workers(void)
{
	close(gate[1]);
	for (int i = 0; i < WORKERS; i++)
		require_success(workers[i]);
	step_last();
}

static void take_steps(int index)
{
	step_in_worker();
	if (index == WORKERS - 1)
		step_in_last_worker();
}

static void has_many_workers(void)
{
	start_workers(take_steps);
	finish_workers();
}

static void take_steps_undumpable(int index)
{
	prctl(PR_SET_DUMPABLE, 0);
	take_steps(index);
}

static void has_many_undumpable_workers(void)
{
	start_workers(take_steps_undumpable);
	finish_workers();
}

/* In KiB: its share of the mapping that holds the code. */
static long code_memory_of(pid_t process)
{
	char line[512], *end;
	snprintf(line, sizeof line, "/proc/%d/smaps", process);
	FILE *file = fopen(line, "r");
	REQUIRE(file);
	unsigned long code = (unsigned long)spread_functions[0];
	for (int is_code = 0; fgets(line, sizeof line, file);) {
		unsigned long start = strtoul(line, &end, 16);
		if (*end == '-')
			is_code = start <= code && code < strtoul(end + 1, NULL, 16);
		else if (is_code && strncmp(line, "Pss:", 4) == 0)
			break;
	}
	REQUIRE(!feof(file) && fclose(file) == 0);
	return strtol(line + 4, NULL, 10);
}

static void require_shared_code(void)
{
	long total = 0;
	for (int i = 0; i < WORKERS; i++)
		total += code_memory_of(workers[i]);
	REQUIRE(total < 8L * CODE_KIB);
}

static void serve_two_requests(void)
{
	for (int request = 0; request < 2; request++) {
		pid_t child = fork();
		if (child == 0) {
			for (int i = 0; spread_functions[i]; i++)
				spread_functions[i]();
			step_in_request();
			_exit(0);
		}
		require_success(child);
	}
}

static void has_idle_workers_beside_busy_ones(void)
{
	start_workers(NULL);
	serve_two_requests();
	require_shared_code();
	finish_workers();
}

static void has_idle_workers_until_input_ends(void)
{
	start_workers(NULL);
	PRINT("waiting");
	getchar();
	require_shared_code();
	finish_workers();
}

static void shows_its_code_after_two_requests(void)
{
	serve_two_requests();
	dprintf(STDOUT_FILENO, "%x\n", *(const unsigned *)spread_functions[0]);
}

SCENARIOS(SCENARIO(has_many_workers), SCENARIO(has_many_undumpable_workers),
	  SCENARIO(has_idle_workers_beside_busy_ones), SCENARIO(has_idle_workers_until_input_ends),
	  SCENARIO(shows_its_code_after_two_requests))
