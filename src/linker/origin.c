#include "linker/origin.h"

#include <fnmatch.h>

#include "base/path.h"
#include "base/text.h"
#include "names/symbol.h"
#include "names/thunk.h"

/* A trace can hold a few functions of other builds, and assembly can mislead. */
#define STRANGERS_PERCENT 2

const char *const section_prefixes[] = {"", "hot.", "startup.", "exit.", "unlikely."};

/* Whether @section is `.text.`, any prefix, and the first @length bytes of @name. */
static bool is_section_for(const char *section, const char *name, size_t length)
{
	size_t total = strlen(section);
	return length && total >= length + strlen(".text.") && text_after(section, ".text.") &&
	       section[total - length - 1] == '.' &&
	       memcmp(section + total - length, name, length) == 0;
}

static bool is_named_after(const struct input_section *section, const struct function *function)
{
	for (uint32_t i = 0; i < function->alias_count; i++) {
		const char *name = function->aliases[i];
		if (is_section_for(section->name, name, strlen(name)) ||
		    is_section_for(section->name, name, name_parent_length(name)))
			return true;
	}
	return false;
}

static bool holds(const struct input_section *section, const struct function *function)
{
	return function->address - section->address < section->size;
}

/* Its own cold part is no company, and there is at most one of those on each side. */
static bool has_company(const struct input_section *section, const struct binary *binary,
			const struct function *function)
{
	uint32_t index = function - binary->functions.items;
	for (uint32_t other = index > 2 ? index - 2 : 0;
	     other <= index + 2 && other < binary->functions.count; other++) {
		const struct function *neighbour = &binary->functions.items[other];
		if (other != index && neighbour->parent != index && holds(section, neighbour))
			return true;
	}
	return false;
}

static enum mobility mobility_in(const struct link_map *map, const struct input_section *section,
				 const struct binary *binary, const struct function *function)
{
	if (!text_equals(section->name, ".text") && !text_after(section->name, ".text."))
		return MOBILITY_PINNED;
	if (is_named_after(section, function) ||
	    (thunk_target(function->name) && strstr(section->name, "._Z")))
		return MOBILITY_FREE;
	if (text_equals(section->name, ".text.startup"))
		return MOBILITY_INITIALISER;
	/* A binary made from a trace lacks the functions that did not run, so look for room too. */
	bool has_room = !binary->elf && section->size > function->size;
	if (has_room || has_company(section, binary, function))
		return MOBILITY_SHARED;
	return map->name_counts.items[section->name_id] == 1 ? MOBILITY_FREE : MOBILITY_BY_SYMBOL;
}

struct origin origin_of(const struct link_map *map, const struct binary *binary,
			const struct function *function)
{
	const struct input_section *section = link_map_find(map, function->address);
	if (!section)
		return (struct origin){NULL, MOBILITY_UNKNOWN};
	return (struct origin){section, mobility_in(map, section, binary, function)};
}

static enum of_status has_section_elsewhere(const struct link_map *map, const char *name,
					    text_buffer *key, bool *found, struct of_error *err)
{
	for (size_t i = 0; i < COUNT_OF(section_prefixes) && !*found; i++) {
		key->count = 0;
		TRY(text_append_string(key, ".text.", err));
		TRY(text_append_string(key, section_prefixes[i], err));
		TRY(text_append_string(key, name, err));
		*found = id_table_find(&map->names, key->items, key->count) != NO_INDEX;
	}
	return OF_OK;
}

/* `.text`, `.text.startup` and the like, where code goes without -ffunction-sections. */
static bool is_common_section(const char *section)
{
	const char *rest = text_after(section, ".text.");
	for (size_t i = 0; rest && i < COUNT_OF(section_prefixes); i++)
		if (text_equals(text_after(section_prefixes[i], rest), "."))
			return true;
	return !rest;
}

/*
 * A stranger fits in no section, or is in another function's while the map has its own elsewhere.
 * From a common section that proves nothing: the other may be a namesake's.
 */
static enum of_status is_stranger(const struct link_map *map, const struct function *function,
				  text_buffer *key, bool *out, struct of_error *err)
{
	const struct input_section *section = link_map_find(map, function->address);
	*out = !section || function->size > section->size - (function->address - section->address);
	if (*out || is_named_after(section, function) || is_common_section(section->name))
		return OF_OK;
	return has_section_elsewhere(map, function->name, key, out, err);
}

enum of_status link_map_read_for(const char *path, const struct binary *binary,
				 struct link_map **out, struct of_error *err)
{
	AUTO(link_map) struct link_map *map = NULL;
	TRY(link_map_read(path, &map, err));
	AUTO_FREE text_buffer key = {0};
	size_t functions = 0, strangers = 0;
	ARRAY_EACH (function, binary->functions) {
		bool stranger;
		if (function->kind != CODE_FUNCTION)
			continue;
		TRY(is_stranger(map, function, &key, &stranger, err));
		functions++;
		strangers += stranger;
	}
	if (100 * strangers > STRANGERS_PERCENT * functions)
		return FAIL(
			err, OF_E_INPUT,
			"%s: this map is from another link than %s: %zu of %zu functions are not "
			"where it says; link with -Wl,-Map,FILE and use that map and that binary",
			map->path, binary->path, strangers, functions);
	*out = TAKE(map);
	return OF_OK;
}

bool object_is_from_toolchain(const char *object)
{
	static const char *const patterns[] = {
		"*crt1.o",	  "crt[in].o",		"*crtbegin*.o",	 "*crtend*.o",
		"libc.a(*",	  "libc_nonshared.a(*", "libm.a(*",	 "libm-*.a(*",
		"libpthread.a(*", "libgcc*.a(*",	"libstdc++.a(*", "libclang_rt.*",
	};
	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		if (fnmatch(patterns[i], path_file_name(object), 0) == 0)
			return true;
	return false;
}
