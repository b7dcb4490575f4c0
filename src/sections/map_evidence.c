#include "sections/map_evidence.h"

#include "base/text.h"
#include "names/section_prefix.h"
#include "sections/toolchain.h"

enum {
	/* A trace can hold a few functions of other builds, and assembly can mislead. */
	STRANGERS_PERCENT = 2,
	MOST_NAMESAKES = 100, /* it keeps a search short */
};

static bool ends_in_a_name_of(const char *section, const struct function *function)
{
	size_t total = strlen(section);
	for (uint32_t i = 0; i < function->alias_count; i++) {
		size_t length = strlen(function->aliases[i]);
		if (length && total >= length + strlen(".text.") &&
		    section[total - length - 1] == '.' &&
		    text_equals(section + total - length, function->aliases[i]))
			return true;
	}
	return false;
}

bool section_is_named_after(const char *section, const struct binary *binary,
			    const struct function *function)
{
	return text_after(section, ".text.") &&
	       (ends_in_a_name_of(section, function) ||
		(function->kind == CODE_FRAGMENT && function->parent < binary->functions.count &&
		 ends_in_a_name_of(section, &binary->functions.items[function->parent])));
}

static const struct function *find_twin(const struct binary *earlier,
					const struct function *function)
{
	const struct function *twin = NULL;
	const struct name_use *use = binary_find_name(earlier, function->name);
	for (int tried = 0; use && tried < MOST_NAMESAKES;
	     tried++, use = binary_next_use(earlier, use)) {
		twin = &earlier->functions.items[use->function];
		if (twin->size == function->size && text_equals(twin->file, function->file))
			break;
	}
	return twin;
}

void facts_from_map(struct facts *facts, const struct link_map *map, const struct binary *earlier)
{
	const char *object = NULL;
	bool is_toolchain = false;
	for (size_t i = 0; i < facts->binary->functions.count; i++) {
		const struct function *function = &facts->binary->functions.items[i];
		function = earlier ? find_twin(earlier, function) : function;
		const struct map_row *row = function ? link_map_find(map, function->address) : NULL;
		if (!row)
			continue;
		if (row->object != object)
			is_toolchain = toolchain_has_object(object = row->object);
		facts->rows[i] = row;
		facts->flags[i] |= is_toolchain ? FACT_TOOLCHAIN : 0;
	}
}

/* `.text`, `.text.startup` and the like, where code goes without -ffunction-sections. */
static bool is_common_section(const char *section)
{
	const char *rest = text_after(section, ".text.");
	return !rest || section_prefix_is_all(rest);
}

/*
 * A stranger fits in no section, or is in another function's while the map has its own elsewhere.
 * From a common section that proves nothing: the other may be a namesake's.
 */
static enum of_status is_stranger(const struct link_map *map, const struct binary *binary,
				  const struct function *function, bool *out, struct of_error *err)
{
	const struct map_row *row = link_map_find(map, function->address);
	*out = !row || function->size > row->size - (function->address - row->address);
	if (*out || section_is_named_after(row->name, binary, function) ||
	    is_common_section(row->name))
		return OF_OK;
	AUTO_FREE text_buffer own = {0};
	for (size_t i = 0; i < COUNT_OF(function_section_prefixes) && !*out; i++) {
		own.count = 0;
		TRY(text_append_string(&own, function_section_prefixes[i], err));
		TRY(text_append_string(&own, function->name, err));
		*out = id_table_find_text(&map->names, own.items) != NO_INDEX;
	}
	return OF_OK;
}

enum of_status link_map_read_for(const char *path, const struct binary *binary,
				 struct link_map **out, struct of_error *err)
{
	AUTO(link_map) struct link_map *map = NULL;
	TRY(link_map_read(path, &map, err));
	size_t functions = 0, strangers = 0;
	ARRAY_EACH (function, binary->functions) {
		bool stranger;
		if (function->kind != CODE_FUNCTION)
			continue;
		TRY(is_stranger(map, binary, function, &stranger, err));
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
