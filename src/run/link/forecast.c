#include "run/link/forecast.h"

#include "names/symbol.h"

static bool knows_nothing(void *context, const char *name)
{
	(void)context, (void)name;
	return false;
}

enum of_status forecast_init(struct forecast *forecast, const struct order *order,
			     const struct link_toolchain *toolchain, bool needs_sections,
			     struct of_error *err)
{
	forecast->toolchain = toolchain;
	struct entry_rules rules = {.known.has = knows_nothing, .allows_demangled = true};
	TRY(listed_names_init(&forecast->names, order, &rules, err));
	forecast->written_cold.borrows_keys = true;
	uint32_t id;
	ARRAY_EACH (entry, order->entries) {
		const char *name = text_after(entry->written.name, "unlikely.");
		if (name && entry->written.is_section)
			TRY(id_table_add_text(&forecast->written_cold, name, &id, err));
	}
	return object_facts_read(&forecast->objects, &forecast->names, toolchain, needs_sections,
				 err);
}

void forecast_deinit(struct forecast *forecast)
{
	object_facts_deinit(&forecast->objects);
	id_table_deinit(&forecast->written_cold);
	listed_names_deinit(&forecast->names);
}

/* gcc has both a cold function and the cold part of a hot one in `.text.unlikely.NAME`. */
static bool may_have_cold_parts(const struct forecast *forecast)
{
	return forecast->toolchain->is_gcc || forecast->objects.has_gcc_lto;
}

/* Under LTO, a name in one object may also be that of a static which is yet to be made. */
static bool knows_all_about(const struct forecast *forecast, uint32_t id)
{
	return forecast->objects.of_names[id].is_defined && !forecast->objects.has_gcc_lto &&
	       !forecast->objects.has_bitcode;
}

/* The little that shares its section with `_start` may come along. */
static bool is_stuck(const struct forecast *forecast, uint32_t id)
{
	const struct name_facts *facts = &forecast->objects.of_names[id];
	return facts->is_defined && !facts->moves_alone &&
	       !text_equals(forecast->names.list.items[id].name, "_start");
}

/* The link may have compiled another function of that name, which no object had. */
static bool may_be_the_defined_one(const struct forecast *forecast, uint32_t id,
				   const struct function *function)
{
	uint64_t size = forecast->objects.of_names[id].size;
	return !size || size == function->size;
}

bool forecast_is_stuck(const struct forecast *forecast, const struct binary *binary,
		       const char *name)
{
	uint32_t id = object_facts_find(&forecast->objects, name);
	if (id == NO_INDEX || !is_stuck(forecast, id))
		return false;
	const struct name_use *use = binary_find_name(binary, name);
	while (use && may_be_the_defined_one(forecast, id, &binary->functions.items[use->function]))
		use = binary_next_use(binary, use);
	return !use;
}

static bool guesses_cold_section(const struct forecast *forecast, const char *name)
{
	return !may_have_cold_parts(forecast) ||
	       id_table_find_text(&forecast->written_cold, name) != NO_INDEX;
}

static enum of_status add_sections(const struct forecast *forecast, uint32_t id,
				   struct entries *entries, struct of_error *err)
{
	const char *name = forecast->names.list.items[id].name;
	const struct groups *sections = &forecast->objects.sections;
	const struct group_link *link =
		groups_first(sections, groups_find(sections, &id, sizeof id));
	if (!link && text_equals(name, "_start"))
		TRY(entries_add(entries, entry_point_section, err));
	for (; link; link = groups_next(sections, link))
		TRY(entries_add(entries, forecast->objects.section_names.items[link->value], err));
	if (knows_all_about(forecast, id))
		return OF_OK;
	TRY(entries_add_guesses(entries, name,
				!forecast->objects.of_names[id].is_defined &&
					guesses_cold_section(forecast, name),
				err));
	bool is_clangs_initialiser = !may_have_cold_parts(forecast) && name_parse(name).initialiser;
	return is_clangs_initialiser ? entries_add(entries, ".text.startup", err) : OF_OK;
}

enum of_status forecast_entries(struct forecast *forecast, bool by_symbol, struct entries *entries,
				struct of_error *err)
{
	for (uint32_t id = 0; id < forecast->names.list.count; id++) {
		const struct listed_name *listed = &forecast->names.list.items[id];
		if (listed->entry->written.is_pattern)
			continue;
		if (!by_symbol)
			TRY(add_sections(forecast, id, entries, err));
		else if (!is_stuck(forecast, id))
			TRY(entries_add(entries, listed->name, err));
	}
	forecast->lists_initialisers |=
		id_table_find_text(&entries->seen, ".text.startup") != NO_INDEX;
	return OF_OK;
}

bool forecast_covers(const struct forecast *forecast, const struct function *function)
{
	bool by_symbol = forecast->toolchain->linker->moves_by_symbol;
	/* Folded code is in the section of any of its names, and so is code that no object has. */
	bool may_be_folded = link_traits(forecast->toolchain) & TRAIT_FOLDS;
	uint32_t covered = 0;
	for (uint32_t i = 0; i < function->alias_count; i++) {
		const char *name = function->aliases[i];
		uint32_t id = object_facts_find(&forecast->objects, name);
		if (id == NO_INDEX || forecast->names.list.items[id].entry->written.is_pattern)
			continue;
		if (by_symbol && is_stuck(forecast, id) &&
		    !may_be_the_defined_one(forecast, id, function))
			continue;
		if (by_symbol ? !strchr(name, '@')
			      : knows_all_about(forecast, id) && !may_be_folded)
			return true;
		covered += forecast->objects.of_names[id].is_defined ||
			   (guesses_cold_section(forecast, name) && !name_parse(name).thunk_target);
	}
	return !by_symbol && covered == function->alias_count;
}
