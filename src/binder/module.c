#include "binder/module.h"

#include <ctype.h>

#include "base/path.h"
#include "base/text.h"
#include "names/symbol.h"

unsigned module_flags_of_path(const char *path)
{
	const char *name = path_file_name(path);
	return text_ends_with(name, ".so") || strstr(name, ".so.") ? MODULE_LIBRARY : 0;
}

unsigned module_flags_of_profiled_path(const char *path)
{
	const char *file_name = path_file_name(path);
	if (text_equals(path, UNNAMED_OBJECT))
		return MODULE_UNNAMED;
	if (text_equals(path, UNNAMED_KERNEL))
		return MODULE_UNNAMED | MODULE_KERNEL;
	if (text_equals(path, PERF_KERNEL) || text_after(file_name, "vmlinux") ||
	    text_ends_with(file_name, ".ko") || strstr(file_name, ".ko."))
		return MODULE_KERNEL;
	/* The last is valgrind's own, and no part of the program. */
	if (*path == '[' || text_equals(path, "???") || text_ends_with(file_name, ".map") ||
	    text_after(file_name, "vgpreload_"))
		return MODULE_NO_FILE;
	return module_flags_of_path(path);
}

bool module_matches(const struct module *module, const char *pattern)
{
	return !pattern || module->flags & MODULE_UNNAMED || path_matches(pattern, module->path);
}

bool module_is_build(const struct module *module, const struct binary *binary)
{
	return module->binary == binary ||
	       (module->build_id && text_equals(module->build_id, binary->build_id));
}

/* A stem ends at a suffix or a version, so `tool-client` and `tool-server` have different ones. */
static size_t stem_length(const char *name)
{
	size_t length = 0;
	while (name[length] && name[length] != '.' &&
	       !(strchr("-_", name[length]) && isdigit((unsigned char)name[length + 1])))
		length++;
	return length;
}

unsigned module_likeness(const struct module *module, const struct module *other)
{
	if ((module->binary && module->binary == other->binary) ||
	    (module->build_id && text_equals(module->build_id, other->build_id)))
		return ALIKE_IN_BUILD;
	if (text_equals(module->path, other->path))
		return ALIKE_IN_PATH;
	const char *a = path_file_name(module->path), *b = path_file_name(other->path);
	size_t stem = stem_length(a);
	if (!text_equals(a, b))
		return stem && stem == stem_length(b) && memcmp(a, b, stem) == 0 ? ALIKE_IN_STEM
										 : ALIKE_IN_NOTHING;
	/* Trees are built and installed in different places, so paths are compared from the end. */
	unsigned likeness = ALIKE_IN_NAME;
	while (a > module->path && b > other->path && *--a == *--b && likeness + 1 < ALIKE_IN_PATH)
		likeness += *a != '/' && (a == module->path || a[-1] == '/') &&
			    (b == other->path || b[-1] == '/');
	return likeness;
}

unsigned module_likeness_to(const struct module *module, const struct binary *binary)
{
	struct module other = {binary->path, binary->build_id, .binary = binary};
	return module_likeness(module, &other);
}

static bool is_in_any_program(const struct function *function)
{
	return text_equals(function->name, "main") || text_equals(function->name, "_start") ||
	       name_is_of_cpp_library(function->name);
}

void overlap_add(struct overlap *overlap, const struct function *function, bool is_found)
{
	bool is_own = function->kind == CODE_FUNCTION && !is_in_any_program(function);
	overlap->ran += function->kind != CODE_UNKNOWN;
	overlap->found += is_found;
	overlap->own_ran += is_own;
	overlap->own_found += is_own && is_found;
}

/* Whether @whole has most of the functions that are @part's own. */
static bool has_most_of(const struct binary *whole, const struct binary *part)
{
	size_t own = 0, found = 0;
	ARRAY_EACH (function, part->functions) {
		if (function->kind != CODE_FUNCTION || is_in_any_program(function) ||
		    function->name[name_base_length(function->name)])
			continue;
		own++;
		found += binary_find_name(whole, function->name) != NULL;
	}
	return 2 * found > own;
}

/*
 * A few shared names prove nothing by themselves. But an instrumented build logs the functions that
 * a release build inlines, and those can be nearly all.
 */
bool module_has_source_of(const struct module *module, const struct binary *binary,
			  const struct overlap *overlap)
{
	if (2 * overlap->found > overlap->ran || 2 * overlap->own_found > overlap->own_ran)
		return true;
	if (module->binary)
		return overlap->found && has_most_of(module->binary, binary);
	return overlap->own_found && module_likeness_to(module, binary) >= ALIKE_IN_STEM;
}
