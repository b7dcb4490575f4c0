#include "scenario.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>

void enter(void);

STEP(host)

static void *use_plugin(const char *name)
{
	void *library = dlopen(name, RTLD_NOW);
	REQUIRE(library);
	void *entry = dlsym(library, "enter");
	((void (*)(void))entry)();
	Dl_info info;
	REQUIRE(dladdr(entry, &info) && dlclose(library) == 0);
	return info.dli_fbase;
}

static void linked(void)
{
	step_host();
	enter();
}

static void replaces_a_plugin(void)
{
	linked();
	void *place = use_plugin("$ORIGIN/plugins/libone.so");
	REQUIRE(use_plugin("$ORIGIN/plugins/libtwo.so") == place);
	REQUIRE(use_plugin("$ORIGIN/plugins/libone.so") == place);
}

enum {
	DATA_WORDS = 3072
};

/* Data that looks like traps takes the place of a library, and must stay as it is. */
static unsigned *replace_a_plugin_by_data(void)
{
	void *place = use_plugin("$ORIGIN/plugins/libone.so");
	unsigned *data = mmap(place, DATA_WORDS * sizeof *data, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
	REQUIRE(data == place);
	for (int i = 0; i < DATA_WORDS; i++)
		data[i] = TRAP_WORD;
	return data;
}

static void require_unchanged(const unsigned *data)
{
	for (int i = 0; i < DATA_WORDS; i++)
		REQUIRE(data[i] == TRAP_WORD);
}

static void reuses_the_place_of_a_plugin(void)
{
	const unsigned *data = replace_a_plugin_by_data();
	PRINT("waiting");
	getchar();
	require_unchanged(data);
	linked();
}

static void forks_undumpable_after_reusing_it(void)
{
	const unsigned *data = replace_a_plugin_by_data();
	prctl(PR_SET_DUMPABLE, 0);
	pid_t child = fork();
	if (child == 0) {
		require_unchanged(data);
		_exit(0);
	}
	require_success(child);
}

static void writes_more_than_a_pipe_holds(void)
{
	static char block[1 << 20];
	int sink = open("sink", O_RDWR);
	PRINT("writing");
	REQUIRE(write(sink, block, sizeof block) == sizeof block);
}

SCENARIOS(SCENARIO(linked), SCENARIO(forks_undumpable_after_reusing_it),
	  SCENARIO(writes_more_than_a_pipe_holds), SCENARIO(replaces_a_plugin),
	  SCENARIO(reuses_the_place_of_a_plugin))
