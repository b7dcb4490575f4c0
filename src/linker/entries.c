#include "linker/entries.h"

#include <stdlib.h>

#include "base/text.h"
#include "linker/origin.h"
#include "names/symbol.h"
#include "names/thunk.h"

const char entry_point_section[] = "crt1.o";

void entries_deinit(struct entries *entries)
{
	free(entries->names.items);
	id_table_deinit(&entries->seen);
	arena_deinit(&entries->arena);
}

/* No repeats: in gold the last mention would win. */
static enum of_status add(struct entries *entries, const char *name, struct of_error *err)
{
	uint32_t id;
	entries->seen.borrows_keys = true;
	TRY(id_table_add_text(&entries->seen, name, &id, err));
	return id < entries->names.count ? OF_OK : ARRAY_PUSH(entries->names, name, err);
}

static enum of_status add_section(struct entries *entries, const char *prefix, const char *name,
				  size_t length, struct of_error *err)
{
	const char *section;
	TRY(arena_format(&entries->arena, &section, err, ".text.%s%.*s", prefix, (int)length,
			 name));
	return add(entries, section, err);
}

/* Whether `.text.unlikely.NAME` might be the cold part of any function with this name. */
static bool may_have_cold_part(const struct binary *binary, const char *name)
{
	for (const struct name_use *use = binary_find_name(binary, name); use;
	     use = binary_next_use(binary, use))
		if (binary->functions.items[use->function].cold_part != COLD_PART_NONE)
			return true;
	return false;
}

static enum of_status guess_sections(const struct binary *binary, const char *name,
				     struct entries *entries, struct of_error *err)
{
	size_t length = strlen(name), parent_length = name_parent_length(name);
	if (parent_length) {
		TRY(add_section(entries, "unlikely.", name, parent_length, err));
		TRY(add_section(entries, "split.", name, parent_length, err));
	}
	for (size_t i = 0; i < COUNT_OF(section_prefixes); i++) {
		uint32_t before = entries->names.count;
		if (text_equals(section_prefixes[i], "unlikely.") &&
		    may_have_cold_part(binary, name))
			continue;
		TRY(add_section(entries, section_prefixes[i], name, length, err));
		if (i == 0 && entries->names.count == before)
			break; /* a namesake has been here */
	}
	return OF_OK;
}

/* A thunk may be in its function's section. If that is listed too, it will bring the thunk. */
static enum of_status guess_sections_of_target(const struct binary *binary, const char *thunk,
					       struct entries *entries, struct of_error *err)
{
	const char *name;
	TRY(arena_format(&entries->arena, &name, err, "_Z%s", thunk_target(thunk)));
	const struct name_use *use = binary_find_name(binary, name);
	if (!use)
		return add_section(entries, "", name, strlen(name), err);
	const struct function *target = &binary->functions.items[use->function];
	for (uint32_t i = 0; !entries->is_listed[use->function] && i < target->alias_count; i++)
		TRY(guess_sections(binary, target->aliases[i], entries, err));
	return OF_OK;
}

static struct origin find_origin(const struct entry_source *source, const struct function *function)
{
	return source->map ? origin_of(source->map, source->binary, function) : (struct origin){0};
}

static void leave_out(struct entries *entries, struct origin origin)
{
	if (origin.mobility == MOBILITY_PINNED || object_is_from_toolchain(origin.section->object))
		return;
	if (entries->left_out++ == 0)
		entries->left_out_object = origin.section->object;
}

static bool is_entry_point(const struct function *function)
{
	return text_equals(function->name, "_start");
}

/*
 * A function that is unreachable has no code, and its name falls on whatever comes next. Unless its
 * section comes along, the name will mean another function after the move.
 */
static enum of_status add_empty_sections(const struct link_map *map,
					 const struct function *function, struct entries *entries,
					 struct of_error *err)
{
	for (uint32_t i = 0; function->alias_count > 1 && i < function->alias_count; i++) {
		for (size_t j = 0; map->empty.count && j < COUNT_OF(section_prefixes); j++) {
			const char *section;
			TRY(arena_format(&entries->arena, &section, err, ".text.%s%s",
					 section_prefixes[j], function->aliases[i]));
			if (id_table_find_text(&map->empty, section) != NO_INDEX)
				TRY(add(entries, section, err));
		}
	}
	return OF_OK;
}

static enum of_status add_sections_of(const struct entry_source *source,
				      const struct function *function, struct entries *entries,
				      struct of_error *err)
{
	struct origin origin = find_origin(source, function);
	if (origin.mobility == MOBILITY_FREE || origin.mobility == MOBILITY_INITIALISER) {
		TRY(add_empty_sections(source->map, function, entries, err));
		return add(entries, origin.section->name, err);
	}
	if (is_entry_point(function))
		TRY(add(entries, entry_point_section, err));
	if (origin.section) {
		leave_out(entries, origin);
		return OF_OK;
	}
	if (thunk_target(function->name))
		TRY(guess_sections_of_target(source->binary, function->name, entries, err));
	for (uint32_t i = 0; i < function->alias_count; i++)
		TRY(guess_sections(source->binary, function->aliases[i], entries, err));
	return OF_OK;
}

enum of_status entries_of_sections(const struct entry_source *source, struct entries *entries,
				   struct of_error *err)
{
	TRY(ARENA_ALLOCATE(&entries->arena, entries->is_listed, source->binary->functions.count,
			   err));
	ARRAY_EACH (index, *source->functions)
		entries->is_listed[*index] = true;
	ARRAY_EACH (index, *source->functions)
		TRY(add_sections_of(source, &source->binary->functions.items[*index], entries,
				    err));
	return OF_OK;
}

/* lld knows no `f@@V2`, and a name that two functions have moves both. */
static bool moves_one_function(const struct binary *binary, const char *name)
{
	const struct name_use *use = binary_find_name(binary, name);
	return !strchr(name, '@') && use && !binary_next_use(binary, use);
}

static enum of_status add_symbols_of(const struct entry_source *source,
				     const struct function *function, struct entries *entries,
				     struct of_error *err)
{
	struct origin origin = find_origin(source, function);
	if (origin.mobility == MOBILITY_PINNED ||
	    (origin.mobility == MOBILITY_SHARED && !is_entry_point(function))) {
		leave_out(entries, origin);
		return OF_OK;
	}
	size_t before = entries->names.count;
	for (uint32_t i = 0; source->map && i < function->alias_count; i++)
		if (moves_one_function(source->binary, function->aliases[i]))
			TRY(add(entries, function->aliases[i], err));
	if (entries->names.count > before)
		return OF_OK;
	for (uint32_t i = 0; i < function->alias_count; i++)
		if (!strchr(function->aliases[i], '@') || strchr(function->name, '@'))
			TRY(add(entries, function->aliases[i], err));
	return OF_OK;
}

enum of_status entries_of_symbols(const struct entry_source *source, struct entries *entries,
				  struct of_error *err)
{
	ARRAY_EACH (index, *source->functions)
		TRY(add_symbols_of(source, &source->binary->functions.items[*index], entries, err));
	return OF_OK;
}
