/*
 * A function that is unreachable has no code, and its name falls on whatever comes next, which
 * differs from link to link. So such a name must not bring along the function that it is on now.
 * All of them are listed first, where they fall on a function that is in place anyway.
 */
#include "run/link/respelling.h"

#include "names/symbol.h"
#include "run/link/symbols.h"

static enum of_status find_empty_names(const struct respelling *respelling, struct id_table *names,
				       struct of_error *err)
{
	struct symbol_table table;
	struct definition symbol;
	if (!symbol_table_open(respelling->resolved->binary->elf, &table))
		return OF_OK;
	for (int i = 0; symbol_table_next(&table, &i, &symbol);)
		if (symbol.is_function && !symbol.size &&
		    id_table_find_text(&respelling->forecast->objects.unsized, symbol.name) ==
			    NO_INDEX)
			TRY(id_table_add_text(names, symbol.name, &(uint32_t){0}, err));
	return OF_OK;
}

/* The name by which @entry has found its function, if that name has no code; or NULL. */
static const char *empty_name_of(const struct resolved_entry *entry,
				 const struct function *function,
				 const struct id_table *empty_names)
{
	if (function->alias_count == 1 || entry->matches > 1)
		return NULL;
	size_t length = name_base_length(entry->name);
	for (uint32_t i = 0; i < function->alias_count; i++) {
		const char *alias = function->aliases[i];
		if (strncmp(alias, entry->name, length) == 0 && name_base_length(alias) == length)
			return id_table_find_text(empty_names, alias) != NO_INDEX ? alias : NULL;
	}
	return NULL;
}

/* With no place for the order in the user's script, code in its other output sections stays. */
static bool must_stay(const struct respelling *respelling, const struct function *function)
{
	if (!respelling->scripts->first_path || respelling->scripts->host ||
	    respelling->forecast->toolchain->linker->list_options)
		return false;
	const struct section *output = binary_section_of(respelling->resolved->binary, function);
	return output && !text_after(output->name, ".text");
}

static enum of_status choose(const struct respelling *respelling, index_array *functions,
			     text_array *without_code, struct of_error *err)
{
	const struct resolved_order *resolved = respelling->resolved;
	const struct function *all = resolved->binary->functions.items;
	SCOPED(id_table) struct id_table empty_names = {.borrows_keys = true};
	TRY(find_empty_names(respelling, &empty_names, err));
	AUTO_FREE bool *is_chosen = NULL;
	TRY(ALLOCATE(is_chosen, resolved->binary->functions.count, err));
	ARRAY_EACH (entry, resolved->entries) {
		if (entry->function == NO_INDEX)
			continue;
		const char *empty = empty_name_of(entry, &all[entry->function], &empty_names);
		if (empty)
			TRY(ARRAY_PUSH(*without_code, empty, err));
		/* Its function may be among those of an earlier entry that was empty. */
		for (uint32_t i = 0; !empty && i <= entry->count; i++) {
			uint32_t index = i < entry->count
						 ? resolved->functions.items[entry->first + i]
						 : entry->function;
			if (!is_chosen[index] && !must_stay(respelling, &all[index]))
				TRY(ARRAY_PUSH(*functions, index, err));
			is_chosen[index] = true;
		}
	}
	return OF_OK;
}

static bool is_among_initialisers(const struct forecast *forecast, const struct sections *sections,
				  const char *entry)
{
	const char *name = text_after(entry, ".text.");
	const struct name_use *use = name ? binary_find_name(sections->binary, name) : NULL;
	const struct input_section *section = use ? section_of(sections, use->function) : NULL;
	return section && section->kind == SECTION_INITIALISERS &&
	       (section->is_known || forecast->lists_initialisers);
}

/* Guessed entries lack `.text.startup`, where clang has all initialisers. It goes at the first. */
static enum of_status add_initialisers(const struct forecast *forecast,
				       const struct sections *sections, struct entries *entries,
				       struct of_error *err)
{
	text_array *names = &entries->names;
	size_t count = names->count, place = 0;
	while (place < count && !is_among_initialisers(forecast, sections, names->items[place]))
		place++;
	if (place < count)
		TRY(entries_add(entries, ".text.startup", err));
	if (names->count > count) {
		memmove(names->items + place + 1, names->items + place,
			(count - place) * sizeof *names->items);
		names->items[place] = ".text.startup";
	}
	return OF_OK;
}

/* Without a map, only the objects say which functions share their section with others. */
static void leave_out_shared(const struct respelling *respelling, text_array *symbols)
{
	size_t kept = 0;
	ARRAY_EACH (name, *symbols)
		if (!forecast_is_stuck(respelling->forecast, respelling->resolved->binary, *name))
			symbols->items[kept++] = *name;
	symbols->count = kept;
}

enum of_status respell_order(const struct respelling *respelling, struct link_entries *entries,
			     struct of_error *err)
{
	const struct forecast *forecast = respelling->forecast;
	const struct linker *linker = forecast->toolchain->linker;
	SCOPED(sections) struct sections sections = {0};
	struct section_evidence evidence = {.map = respelling->map};
	TRY(sections_init(&sections, respelling->resolved->binary, &evidence, err));
	AUTO_FREE index_array functions = {0};
	AUTO_FREE text_array without_code = {0};
	TRY(choose(respelling, &functions, &without_code, err));
	if (linker->moves_by_symbol) {
		ARRAY_EACH (name, without_code)
			TRY(entries_add(&entries->symbols, *name, err));
		TRY(entries_init(&entries->symbols, &sections, &functions, NULL, true, err));
		if (!respelling->map)
			leave_out_shared(respelling, &entries->symbols.names);
	}
	if (!order_flags_need_sections(respelling->scripts, linker))
		return OF_OK;
	ARRAY_EACH (name, without_code)
		TRY(entries_add_guesses(&entries->sections, *name, true, err));
	TRY(entries_init(&entries->sections, &sections, &functions, NULL, false, err));
	return respelling->map ? OF_OK
			       : add_initialisers(forecast, &sections, &entries->sections, err);
}
