#include "order/entries.h"

#include <stdlib.h>

#include "base/groups.h"
#include "base/text.h"
#include "names/symbol.h"

const char entry_point_section[] = "crt1.o";

void entries_deinit(struct entries *entries)
{
	free(entries->names.items);
	id_table_deinit(&entries->seen);
	arena_deinit(&entries->arena);
}

/* No repeats: in gold the last mention would win. */
enum of_status entries_add(struct entries *entries, const char *name, struct of_error *err)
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
	TRY(arena_format(&entries->arena, &section, err, "%s%.*s", prefix, (int)length, name));
	return entries_add(entries, section, err);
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

/*
 * A part's section has the name of its function's, to which -funique-basic-block-section-names adds
 * its own. A block list makes that function a hot one.
 */
static enum of_status guess_sections_of_part(struct entries *entries, const char *name,
					     int owner_length, struct of_error *err)
{
	static const char *const prefixes[] = {".text.", ".text.hot."};
	for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
		const char *section;
		TRY(arena_format(&entries->arena, &section, err, "%s%.*s.%s", prefixes[i],
				 owner_length, name, name));
		TRY(entries_add(entries, section, err));
	}
	return OF_OK;
}

enum of_status entries_add_guesses(struct entries *entries, const char *name, bool may_be_cold,
				   struct of_error *err)
{
	struct parsed_name parsed = name_parse(name);
	size_t length = strlen(name), parent_length = parsed.owner_length;
	if (parsed.role == ROLE_BLOCK)
		return guess_sections_of_part(entries, name, (int)parent_length, err);
	if (parsed.role == ROLE_COLD_PART) {
		TRY(add_section(entries, ".text.unlikely.", name, parent_length, err));
		TRY(add_section(entries, ".text.split.", name, parent_length, err));
	}
	for (size_t i = 0; i < COUNT_OF(function_section_prefixes); i++) {
		uint32_t before = entries->names.count;
		if (text_equals(function_section_prefixes[i], ".text.unlikely.") && !may_be_cold)
			continue;
		TRY(add_section(entries, function_section_prefixes[i], name, length, err));
		if (i == 0 && entries->names.count == before)
			break; /* a namesake has been here */
	}
	return OF_OK;
}

static enum of_status guess_sections(const struct binary *binary, const char *name,
				     struct entries *entries, struct of_error *err)
{
	return entries_add_guesses(entries, name, !may_have_cold_part(binary, name), err);
}

/* A thunk may be in its function's section. If that is listed too, it will bring the thunk. */
static enum of_status guess_sections_of_target(const struct binary *binary, const char *thunk,
					       const bool *is_listed, struct entries *entries,
					       struct of_error *err)
{
	const char *name;
	TRY(arena_format(&entries->arena, &name, err, "_Z%s", name_parse(thunk).thunk_target));
	const struct name_use *use = binary_find_name(binary, name);
	if (!use)
		return add_section(entries, ".text.", name, strlen(name), err);
	const struct function *target = &binary->functions.items[use->function];
	for (uint32_t i = 0; !is_listed[use->function] && i < target->alias_count; i++)
		TRY(guess_sections(binary, target->aliases[i], entries, err));
	return OF_OK;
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
		for (size_t j = 0; map->empty.count && j < COUNT_OF(function_section_prefixes);
		     j++) {
			const char *section;
			TRY(arena_format(&entries->arena, &section, err, "%s%s",
					 function_section_prefixes[j], function->aliases[i]));
			if (id_table_find_text(&map->empty, section) != NO_INDEX)
				TRY(entries_add(entries, section, err));
		}
	}
	return OF_OK;
}

static enum of_status add_sections_of(const struct sections *sections, uint32_t index,
				      const bool *is_listed, struct entries *entries,
				      struct of_error *err)
{
	const struct binary *binary = sections->binary;
	const struct function *function = &binary->functions.items[index];
	const struct input_section *section = section_of(sections, index);
	bool is_named = sections->map && section->origin;
	if (is_named && (section->kind == SECTION_OWN || section->kind == SECTION_INITIALISERS)) {
		TRY(add_empty_sections(sections->map, function, entries, err));
		return entries_add(entries, section->origin->name, err);
	}
	if (index == sections->entry_point)
		TRY(entries_add(entries, entry_point_section, err));
	if (is_named)
		return OF_OK;
	if (name_parse(function->name).thunk_target)
		TRY(guess_sections_of_target(binary, function->name, is_listed, entries, err));
	for (uint32_t i = 0; i < function->alias_count; i++)
		TRY(guess_sections(binary, function->aliases[i], entries, err));
	return OF_OK;
}

/* lld knows no `f@@V2`, and a name that two functions have moves both. */
static bool moves_one_function(const struct binary *binary, const char *name)
{
	const struct name_use *use = binary_find_name(binary, name);
	return !strchr(name, '@') && use && !binary_next_use(binary, use);
}

static enum of_status add_symbols_of(const struct sections *sections, uint32_t index,
				     struct entries *entries, struct of_error *err)
{
	const struct function *function = &sections->binary->functions.items[index];
	size_t before = entries->names.count;
	for (uint32_t i = 0; sections->map && i < function->alias_count; i++)
		if (moves_one_function(sections->binary, function->aliases[i]))
			TRY(entries_add(entries, function->aliases[i], err));
	if (entries->names.count > before)
		return OF_OK;
	for (uint32_t i = 0; i < function->alias_count; i++)
		if (!strchr(function->aliases[i], '@') || strchr(function->name, '@'))
			TRY(entries_add(entries, function->aliases[i], err));
	return OF_OK;
}

static void leave_out(struct entries *entries, const struct input_section *section)
{
	if (section->kind != SECTION_PINNED && section->kind != SECTION_STUBS &&
	    !section->is_toolchain && entries->left_out++ == 0)
		entries->first_left_out = *section;
}

/* Lists each function, and after it those of its blocks that are not listed themselves. */
static enum of_status add_blocks(const struct binary *binary, const index_array *functions,
				 bool *is_listed, index_array *all, struct of_error *err)
{
	SCOPED(groups) struct groups blocks = {0};
	for (uint32_t i = binary->functions.count; i-- > 0;)
		if (binary->functions.items[i].is_block && !is_listed[i])
			TRY(groups_add(&blocks, &binary->functions.items[i].parent, sizeof i, i,
				       err));
	ARRAY_EACH (function, *functions) {
		TRY(ARRAY_PUSH(*all, *function, err));
		uint32_t group = groups_find(&blocks, function, sizeof *function);
		for (const struct group_link *block = groups_first(&blocks, group); block;
		     block = groups_next(&blocks, block))
			TRY(ARRAY_PUSH(*all, block->value, err));
	}
	return OF_OK;
}

/* The compiler names a part after one of its function's names, and nothing says which. */
static enum of_status add_planned_part(const struct binary *binary, const struct planned_part *part,
				       bool by_symbol, struct entries *entries,
				       struct of_error *err)
{
	const struct function *function = &binary->functions.items[part->function];
	for (uint32_t i = 0; i < function->alias_count; i++) {
		const char *name;
		TRY(arena_format(&entries->arena, &name, err, PART_NAME_FORMAT,
				 function->aliases[i], part->number));
		TRY(by_symbol ? entries_add(entries, name, err)
			      : entries_add_guesses(entries, name, false, err));
	}
	return OF_OK;
}

static enum of_status add_function(const struct sections *sections, uint32_t index,
				   const bool *is_listed, bool by_symbol, struct entries *entries,
				   struct of_error *err)
{
	const struct input_section *section = section_of(sections, index);
	if (sections->map && section->origin && !sections_can_move(sections, index, by_symbol)) {
		leave_out(entries, section);
		return OF_OK;
	}
	if (by_symbol)
		return add_symbols_of(sections, index, entries, err);
	return add_sections_of(sections, index, is_listed, entries, err);
}

enum of_status entries_init(struct entries *entries, const struct sections *sections,
			    const index_array *functions, const planned_part_array *parts,
			    bool by_symbol, struct of_error *err)
{
	AUTO_FREE bool *is_listed = NULL;
	TRY(ALLOCATE(is_listed, sections->binary->functions.count, err));
	ARRAY_EACH (index, *functions)
		is_listed[*index] = true;
	/* Planned parts take the place of those that the binary has. */
	size_t part_count = parts ? parts->count : 0;
	AUTO_FREE index_array with_blocks = {0};
	if (!part_count) {
		TRY(add_blocks(sections->binary, functions, is_listed, &with_blocks, err));
		functions = &with_blocks;
	}
	for (size_t i = 0, part = 0; i <= functions->count; i++) {
		for (; part < part_count && parts->items[part].position == i; part++)
			TRY(add_planned_part(sections->binary, &parts->items[part], by_symbol,
					     entries, err));
		if (i < functions->count)
			TRY(add_function(sections, functions->items[i], is_listed, by_symbol,
					 entries, err));
	}
	return OF_OK;
}
