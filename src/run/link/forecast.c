#include "run/link/forecast.h"

#include <stdlib.h>

#include "binary/elf_section.h"
#include "names/section_prefix.h"
#include "names/symbol.h"
#include "run/link/objects.h"

struct object {
	Elf *elf;
	Elf_Data *symbols, *large_indexes;
	size_t strings, section_strings, section_count;
};

/* A symbol that may be a function's, and the index of its section. */
struct definition {
	const char *name;
	size_t section;
	uint64_t offset;
	bool is_function; /* and no mere label */
};

/* Moves *@index on to the next such symbol. */
static bool next_definition(const struct object *object, int *index, struct definition *out)
{
	GElf_Sym symbol;
	Elf32_Word large = 0;
	while (gelf_getsymshndx(object->symbols, object->large_indexes, ++*index, &symbol,
				&large)) {
		unsigned type = GELF_ST_TYPE(symbol.st_info);
		out->offset = symbol.st_value;
		out->is_function = type != STT_NOTYPE;
		out->section = symbol.st_shndx == SHN_XINDEX	 ? large
			       : symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx
								 : 0;
		if (out->section && out->section < object->section_count &&
		    (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE) &&
		    (out->name = elf_strptr(object->elf, object->strings, symbol.st_name)))
			return true;
	}
	return false;
}

static const char *section_name(const struct object *object, size_t index)
{
	GElf_Shdr header;
	const char *name =
		gelf_getshdr(elf_getscn(object->elf, index), &header)
			? elf_strptr(object->elf, object->section_strings, header.sh_name)
			: NULL;
	return name ? name : "";
}

/* The section of `f.cold` is named after `f`. */
static bool ends_in_name(const char *section, const char *name)
{
	size_t total = strlen(section), owner = name_parse(name).owner_length;
	return text_ends_with(section, name) ||
	       (owner && owner < total && memcmp(section + total - owner, name, owner) == 0);
}

struct section_state {
	bool is_wanted; /* it has a listed name, at `offset` */
	bool is_own;	/* it is named after a function in it */
	bool has_others;
	uint64_t offset;
};

struct listed_definition {
	uint32_t id, section;
};

static enum of_status take_definition(struct forecast *forecast, uint32_t id, const char *section,
				      const struct section_state *state, struct of_error *err)
{
	const char *rest = text_after(section, ".text.");
	bool has_name = rest && (state->is_own || text_equals(rest, "startup"));
	bool is_alone = (rest || text_equals(section, ".text")) && !state->has_others;
	forecast->facts[id].is_defined = true;
	forecast->facts[id].moves_alone |= has_name || is_alone;
	if (!has_name) {
		forecast->has_odd_sections |= rest && is_alone && !section_prefix_is_all(rest);
		return OF_OK;
	}
	/* Many objects have the same inline function. */
	const struct group_link *last =
		groups_first(&forecast->sections, groups_find(&forecast->sections, &id, sizeof id));
	if (last && text_equals(forecast->section_names.items[last->value], section))
		return OF_OK;
	TRY(groups_add(&forecast->sections, &id, sizeof id, forecast->section_names.count, err));
	TRY(arena_string(&forecast->arena, section, &section, err));
	return ARRAY_PUSH(forecast->section_names, section, err);
}

static enum of_status read_definitions(struct forecast *forecast, const struct object *object,
				       struct of_error *err)
{
	AUTO_FREE struct section_state *states = NULL;
	TRY(ALLOCATE(states, object->section_count, err));
	AUTO_FREE ARRAY(struct listed_definition) found = {0};
	struct definition symbol;
	for (int i = 0; next_definition(object, &i, &symbol);) {
		uint32_t id = id_table_find_text(&forecast->ids, symbol.name);
		if (id == NO_INDEX)
			continue;
		states[symbol.section] =
			(struct section_state){.is_wanted = true, .offset = symbol.offset};
		TRY(ARRAY_PUSH(found, ((struct listed_definition){id, symbol.section}), err));
	}
	for (int i = 0; found.count && next_definition(object, &i, &symbol);) {
		struct section_state *state = &states[symbol.section];
		if (!state->is_wanted || state->is_own || !*symbol.name)
			continue;
		state->is_own = ends_in_name(section_name(object, symbol.section), symbol.name);
		state->has_others |= symbol.is_function && symbol.offset != state->offset;
	}
	ARRAY_EACH (each, found)
		TRY(take_definition(forecast, each->id, section_name(object, each->section),
				    &states[each->section], err));
	return OF_OK;
}

static enum of_status read_object(void *context, Elf *elf, struct of_error *err)
{
	struct forecast *forecast = context;
	forecast->has_bitcode |= !elf;
	struct object object = {.elf = elf};
	if (!elf || elf_getshdrnum(elf, &object.section_count) != 0 ||
	    elf_getshdrstrndx(elf, &object.section_strings) != 0)
		return OF_OK;
	GElf_Shdr header;
	forecast->has_gcc_lto |= elf_section_find(elf, ".gnu.lto_.opts", &header) != NULL;
	object.large_indexes =
		elf_getdata(elf_section_next(elf, NULL, SHT_SYMTAB_SHNDX, &header), NULL);
	object.symbols = elf_getdata(elf_section_next(elf, NULL, SHT_SYMTAB, &header), NULL);
	if (!object.symbols)
		return OF_OK;
	object.strings = header.sh_link;
	return read_definitions(forecast, &object, err);
}

static bool knows_nothing(void *context, const char *name)
{
	(void)context, (void)name;
	return false;
}

enum of_status forecast_init(struct forecast *forecast, const struct order *order,
			     const struct link_toolchain *toolchain, struct of_error *err)
{
	forecast->toolchain = toolchain;
	struct entry_rules rules = {.known.has = knows_nothing, .allows_demangled = true};
	TRY(listed_names_init(&forecast->names, order, &rules, err));
	forecast->ids.borrows_keys = forecast->written_cold.borrows_keys = true;
	uint32_t id;
	ARRAY_EACH (listed, forecast->names.list)
		TRY(id_table_add_text(&forecast->ids, listed->name, &id, err));
	ARRAY_EACH (entry, order->entries) {
		const char *name = text_after(entry->written.name, "unlikely.");
		if (name && entry->written.is_section)
			TRY(id_table_add_text(&forecast->written_cold, name, &id, err));
	}
	TRY(ARENA_ALLOCATE(&forecast->arena, forecast->facts, forecast->ids.count, err));
	return objects_walk(toolchain, read_object, forecast, err);
}

void forecast_deinit(struct forecast *forecast)
{
	listed_names_deinit(&forecast->names);
	id_table_deinit(&forecast->ids);
	id_table_deinit(&forecast->written_cold);
	groups_deinit(&forecast->sections);
	free(forecast->section_names.items);
	arena_deinit(&forecast->arena);
}

/* gcc has both a cold function and the cold part of a hot one in `.text.unlikely.NAME`. */
static bool may_have_cold_parts(const struct forecast *forecast)
{
	return forecast->toolchain->is_gcc || forecast->has_gcc_lto;
}

/* Under LTO, a name in one object may also be that of a static which is yet to be made. */
static bool knows_all_about(const struct forecast *forecast, uint32_t id)
{
	return forecast->facts[id].is_defined && !forecast->has_gcc_lto && !forecast->has_bitcode;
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
	const struct groups *sections = &forecast->sections;
	const struct group_link *link =
		groups_first(sections, groups_find(sections, &id, sizeof id));
	if (!link && text_equals(name, "_start"))
		TRY(entries_add(entries, entry_point_section, err));
	for (; link; link = groups_next(sections, link))
		TRY(entries_add(entries, forecast->section_names.items[link->value], err));
	if (knows_all_about(forecast, id))
		return OF_OK;
	TRY(entries_add_guesses(
		entries, name,
		!forecast->facts[id].is_defined && guesses_cold_section(forecast, name), err));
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
		else if (forecast->facts[id].moves_alone || !knows_all_about(forecast, id) ||
			 text_equals(listed->name, "_start"))
			TRY(entries_add(entries, listed->name, err));
	}
	forecast->lists_initialisers |=
		id_table_find_text(&entries->seen, ".text.startup") != NO_INDEX;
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

enum of_status forecast_add_initialisers(const struct forecast *forecast,
					 const struct sections *sections, struct entries *entries,
					 struct of_error *err)
{
	text_array *names = &entries->names;
	size_t count = names->count, place = sections->map ? count : 0;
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

static bool covers_name(const struct forecast *forecast, const char *name, bool by_symbol)
{
	uint32_t id = id_table_find_text(&forecast->ids, name);
	if (id == NO_INDEX || forecast->names.list.items[id].entry->written.is_pattern)
		return false;
	if (by_symbol)
		return !strchr(name, '@');
	return forecast->facts[id].is_defined ||
	       (guesses_cold_section(forecast, name) && !name_parse(name).thunk_target);
}

/* Any of its names moves a function, but its section may be named after only one of them. */
bool forecast_covers(const struct forecast *forecast, const struct function *function,
		     bool by_symbol)
{
	uint32_t covered = 0;
	for (uint32_t i = 0; i < function->alias_count; i++)
		covered += covers_name(forecast, function->aliases[i], by_symbol);
	return by_symbol ? covered > 0 : covered == function->alias_count;
}
