/* Everything that the runtime exports. */
#include <dlfcn.h>

#include "runtime/modules.h"
#include "runtime/recorder.h"
#include "runtime/seen.h"

#pragma GCC visibility push(default)
#include "orderfile/runtime.h"
#pragma GCC visibility pop

/* A library that has the archive linked in must call that copy, and not libc's empty hooks. */
#pragma GCC visibility push(protected)
void __cyg_profile_func_enter(void *function, void *call_site);
void __cyg_profile_func_exit(void *function, void *call_site);
void __cyg_profile_func_enter_bare(void);
#pragma GCC visibility pop

/* The quick way through a hook then never straddles two cache lines. */
#define HOOK __attribute__((aligned(32)))
#define SLOW_PATH __attribute__((noinline))

/* It is logged before it is marked, so no thread runs a function that the log lacks. */
SLOW_PATH static void first_call(uintptr_t site)
{
	if (of_rt_has_seen(site))
		return;
	if (of_rt_start() != MODE_OFF)
		of_rt_record(RECORD_FIRST_CALL, site, site, NULL);
	of_rt_add_seen(site);
}

/*
 * Full mode marks no function as seen, so that every entry comes here.
 *
 * @function may be in another module than the running code at @site: it was inlined from a
 * library's header, or it is a PLT entry. What runs then is the function that holds @site.
 */
SLOW_PATH static void enter(uintptr_t function, uintptr_t site, uintptr_t call_site,
			    uintptr_t stack)
{
	if (seen_at_once(site))
		return;
	enum mode mode = of_rt_start();
	if (mode == MODE_FULL) {
		struct frame_record frame = {stack, (uint64_t)(site & 0x3fffffff) << 32 |
							    (uint32_t)call_site};
		if (!of_rt_record(RECORD_ENTER, function, site, &frame))
			first_call(site);
	} else if (!of_rt_has_seen(function)) {
		if (mode == MODE_OFF || of_rt_record(RECORD_FIRST_CALL, function, site, NULL))
			of_rt_add_seen(function);
		else
			first_call(site);
	}
}

SLOW_PATH static void leave(uintptr_t address)
{
	if (of_rt_start() == MODE_FULL)
		of_rt_record(RECORD_EXIT, address, address, NULL);
}

HOOK void __cyg_profile_func_enter(void *function, void *call_site)
{
	if (__builtin_expect(!seen_at_once((uintptr_t)function), 0))
		enter((uintptr_t)function, (uintptr_t)__builtin_return_address(0),
		      (uintptr_t)call_site, (uintptr_t)__builtin_dwarf_cfa());
}

HOOK void __cyg_profile_func_exit(void *function, void *call_site)
{
	(void)call_site;
	if (__builtin_expect(__atomic_load_n(&of_rt_mode, __ATOMIC_RELAXED) == MODE_FULL, 0))
		leave((uintptr_t)function);
}

/* No exit follows this hook, so it gives first calls in either mode. */
HOOK void __cyg_profile_func_enter_bare(void)
{
	uintptr_t address = (uintptr_t)__builtin_return_address(0);
	if (__builtin_expect(!seen_at_once(address), 0))
		first_call(address);
}

void of_end_phase(void)
{
	of_rt_end_phase();
}

/* Weak, so that a program that loads no libraries need not link with libdl. */
#pragma weak dlsym

/*
 * The next library is likely to get the addresses of this one, and its functions would pass for
 * seen. Nothing else tells of an unloading. A static program has no next dlclose(), so there the
 * library stays loaded, as POSIX allows.
 */
__attribute__((weak, visibility("default"))) int dlclose(void *handle)
{
	int (*next)(void *) = dlsym ? (int (*)(void *))dlsym(RTLD_NEXT, "dlclose") : NULL;
	int result = next ? next(handle) : 0;
	of_rt_forget_unloaded_modules();
	return result;
}
