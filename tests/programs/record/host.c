#include "scenario.h"

#include <dlfcn.h>
#include <sys/mman.h>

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

/* Data that looks like traps takes the place of a library, and must stay as it is. */
static void reuses_the_place_of_a_plugin(void)
{
	enum {
		SIZE = 3 * 4096
	};
	void *place = use_plugin("$ORIGIN/plugins/libone.so");
	unsigned char *data = mmap(place, SIZE, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
	REQUIRE(data == place);
	memset(data, 0xcc, SIZE);
	PRINT("waiting");
	getchar();
	for (int i = 0; i < SIZE; i++)
		REQUIRE(data[i] == 0xcc);
	linked();
}

SCENARIOS(SCENARIO(linked), SCENARIO(replaces_a_plugin), SCENARIO(reuses_the_place_of_a_plugin))
