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

/* Whether @twin shares its section with a neighbour that @function has too. */
static bool has_same_neighbour(const struct link_map *map, const struct binary *earlier,
			       uint32_t twin, const struct binary *binary, uint32_t function)
{
	const struct map_row *row = link_map_find(map, earlier->functions.items[twin].address);
	for (int step = -1; step <= 1; step += 2) {
		uint32_t before = twin + step, now = function + step;
		if (before < earlier->functions.count && now < binary->functions.count &&
		    link_map_find(map, earlier->functions.items[before].address) == row &&
		    text_equals(earlier->functions.items[before].name,
				binary->functions.items[now].name))
			return true;
	}
	return false;
}

/*
 * Finds a function of @binary in the @earlier link, or gives NO_INDEX. Statics of one name differ
 * in size or source file. If one source was compiled twice, only their section mates differ.
 */
static uint32_t find_twin(const struct link_map *map, const struct binary *earlier,
			  const struct binary *binary, uint32_t index)
{
	const struct function *function = &binary->functions.items[index];
	const struct name_use *use = binary_find_name(earlier, function->name);
	if (use && !binary_next_use(earlier, use))
		return use->function;
	uint32_t best = NO_INDEX;
	int best_likeness = -1;
	for (int tried = 0; use && tried < MOST_NAMESAKES;
	     tried++, use = binary_next_use(earlier, use)) {
		const struct function *twin = &earlier->functions.items[use->function];
		int likeness = 0;
		if (twin->size == function->size && text_equals(twin->file, function->file)) {
			if (has_same_neighbour(map, earlier, use->function, binary, index))
				return use->function;
			const struct map_row *row = link_map_find(map, twin->address);
			likeness = row && section_is_named_after(row->name, earlier, twin) ? 2 : 1;
		}
		if (likeness > best_likeness) {
			best = use->function;
			best_likeness = likeness;
		}
	}
	return best;
}

void facts_from_map(struct facts *facts, const struct link_map *map, const struct binary *earlier)
{
	const struct binary *mapped = earlier ? earlier : facts->binary;
	const char *object = NULL;
	bool is_toolchain = false;
	for (size_t i = 0; i < facts->binary->functions.count; i++) {
		uint32_t twin = earlier ? find_twin(map, earlier, facts->binary, i) : i;
		if (twin == NO_INDEX)
			continue;
		const struct map_row *row =
			link_map_find(map, mapped->functions.items[twin].address);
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
