#include "analysis/check/runtime.h"

#include <fnmatch.h>

#include "base/text.h"
#include "names/symbol.h"

enum {
	/* Most global functions of glibc have a reserved name too. One object has 13 that do not.
	 */
	MOST_PLAIN_IN_A_ROW = 24,
	MOST_NEIGHBOURS = 100,
};

static const struct {
	const char *pattern;
	enum runtime_part part;
} known_names[] = {
	{"_start", RUNTIME_ENTRY},
	{"_dl_relocate_static_pie", RUNTIME_ENTRY},
	{"call_weak_fn", RUNTIME_ENTRY},
	{"deregister_tm_clones", RUNTIME_FRAME},
	{"register_tm_clones", RUNTIME_FRAME},
	{"__do_global_dtors_aux", RUNTIME_FRAME},
	{"frame_dummy", RUNTIME_FRAME},
	{"_init", RUNTIME_LIBRARY},
	{"_fini", RUNTIME_LIBRARY},
	{"atexit", RUNTIME_LIBRARY},
	{"at_quick_exit", RUNTIME_LIBRARY},
	{"pthread_atfork", RUNTIME_LIBRARY},
	{"__pthread_atfork", RUNTIME_LIBRARY},
	{"__libc_csu_*", RUNTIME_LIBRARY},
	{"__stack_chk_fail_local", RUNTIME_LIBRARY},
	{"__aarch64_*", RUNTIME_LIBRARY},
	{"__aeabi_*", RUNTIME_LIBRARY},
	{"__x86.get_pc_thunk.*", RUNTIME_LIBRARY},
	{"__[a-z]*[sdtx][cfi][234]", RUNTIME_LIBRARY}, /* arithmetic, such as __udivti3 */
	{"__cpu_indicator_init*", RUNTIME_DETECTION},
	{"cpu_indicator_init*", RUNTIME_DETECTION},
	{"get_available_features*", RUNTIME_DETECTION},
	{"get_amd_cpu*", RUNTIME_DETECTION},
	{"get_intel_cpu*", RUNTIME_DETECTION},
	{"has_cpu_feature*", RUNTIME_DETECTION},
	{"set_cpu_feature*", RUNTIME_DETECTION},
	{"init_have_lse_atomics", RUNTIME_DETECTION},
	{"_GLOBAL__*", RUNTIME_INITIALISER},
	{"__cxx_global_*", RUNTIME_INITIALISER},
};

enum runtime_part runtime_part_of(const struct function *function)
{
	const char *name = function->name;
	for (size_t i = 0; i < COUNT_OF(known_names); i++) {
		const char *pattern = known_names[i].pattern;
		if (name[0] == pattern[0] && name[1] == pattern[1] &&
		    fnmatch(pattern, name, 0) == 0)
			return known_names[i].part;
	}
	return RUNTIME_NONE;
}

bool comes_unlisted(const struct function *function)
{
	enum runtime_part part = runtime_part_of(function);
	return part == RUNTIME_ENTRY || part == RUNTIME_DETECTION || part == RUNTIME_INITIALISER;
}

static const struct function *find_function(const struct binary *binary, const char *name)
{
	const struct name_use *use = binary_find_name(binary, name);
	return use ? &binary->functions.items[use->function] : NULL;
}

static bool has_reserved_c_name(const struct function *function)
{
	for (uint32_t i = 0; i < function->alias_count; i++) {
		const char *name = function->aliases[i];
		if (name[0] == '_' && name[1] != 'Z' && name[1] != 'R')
			return true;
	}
	return false;
}

static bool may_be_library_code(const struct function *function)
{
	/* The functions of <fenv.h> are the only ones in libm that have no reserved name. */
	return function->file || has_reserved_c_name(function) ||
	       fnmatch("fe*except*", function->name, 0) == 0 ||
	       fnmatch("fe[gs]etmode", function->name, 0) == 0;
}

/* The earlier of two functions that stand for libc and for libgcc; or NULL. */
static const struct function *first_library_landmark(const struct binary *binary)
{
	const struct function *start = find_function(binary, "__libc_start_main");
	const struct function *unwinder = find_function(binary, "_Unwind_RaiseException");
	return !start || (unwinder && unwinder < start) ? unwinder : start;
}

/*
 * libm, libgcc and libc are last on a link line. That tells nothing if the member that we look for
 * has moved, or if LTO put the program after it.
 */
uint64_t static_libraries_address(const struct binary *binary)
{
	const struct function *first = first_library_landmark(binary);
	const struct function *program = find_function(binary, "main");
	const struct function *frame = find_function(binary, "frame_dummy");
	if (!first || !frame || first <= frame || (program && first <= program))
		return NO_ADDRESS;
	while (first - 1 != program && first - 1 != frame && may_be_library_code(first - 1))
		first--;
	return first->address;
}

/* Counts the global functions in a row, from the one at @index on, before a reserved name. */
static size_t count_plain_globals(const struct binary *binary, size_t index, int step)
{
	size_t count = 0;
	for (size_t tried = 0; tried < MOST_NEIGHBOURS && index < binary->functions.count;
	     tried++, index += step) {
		const struct function *function = &binary->functions.items[index];
		if (has_reserved_c_name(function))
			break;
		count += !function->file;
	}
	return count;
}

bool is_program_among_libraries(const struct binary *binary, const struct function *function)
{
	size_t index = function - binary->functions.items;
	size_t before = count_plain_globals(binary, index, -1),
	       after = count_plain_globals(binary, index, 1);
	return before && after && before + after - !function->file > MOST_PLAIN_IN_A_ROW;
}

/* crtbegin.o comes before every library, unless an order has put something ahead of it. */
bool static_libraries_have_moved(const struct binary *binary)
{
	const struct function *first = first_library_landmark(binary);
	const struct function *frame = find_function(binary, "frame_dummy");
	return first && frame && first < frame;
}

/* The libraries name no source files, so all their statics seem to be from the last one named. */
static bool bears_library_marks(const struct binary *binary, const struct function *function)
{
	if (has_reserved_c_name(function))
		return true;
	const struct function *known = find_function(binary, "_int_malloc");
	if (!known)
		known = find_function(binary, "uw_frame_state_for");
	return known && function->file && text_equals(function->file, known->file) &&
	       !name_is_mangled(function->name);
}

/* A few, such as `exit`, bear no mark but their company. */
bool is_moved_library_code(const struct binary *binary, const struct function *function)
{
	size_t index = function - binary->functions.items;
	return bears_library_marks(binary, function) ||
	       (index > 0 && index + 1 < binary->functions.count &&
		!text_equals(function->name, "main") && bears_library_marks(binary, function - 1) &&
		bears_library_marks(binary, function + 1));
}
