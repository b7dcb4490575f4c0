#include "run/link/object_facts.h"

#include <stdlib.h>

#include "base/digest.h"
#include "binary/elf_section.h"
#include "names/section_prefix.h"
#include "names/symbol.h"
#include "run/link/objects.h"
#include "run/link/symbols.h"
#include "sections/toolchain.h"

#define BITCODE_MAGIC "BC\xc0\xde"
#define HEADERS_PER_READ 32

/* Most symbols are not listed, and a bit for each digest rules those out without a search. */
#define FILTER_BITS (1u << 22)

static uint32_t filter_bit(const char *name)
{
	return digest_for_sorting(name, strlen(name)) % FILTER_BITS;
}

uint32_t object_facts_find(const struct object_facts *facts, const char *name)
{
	uint32_t bit = filter_bit(name);
	return facts->filter[bit / 8] >> bit % 8 & 1 ? listed_names_find(facts->names, name)
						     : NO_INDEX;
}

/* The section of `f.cold` is named after `f`. */
static bool ends_in_name(const char *section, const char *name)
{
	if (text_ends_with(section, name))
		return true;
	size_t total = strlen(section), owner = name_parse(name).owner_length;
	return owner && owner < total && memcmp(section + total - owner, name, owner) == 0;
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

static enum of_status take_definition(struct object_facts *facts, uint32_t id, const char *section,
				      const struct section_state *state, struct of_error *err)
{
	const char *rest = text_after(section, ".text.");
	bool has_name = rest && (state->is_own || text_equals(rest, "startup"));
	bool is_alone = (rest || text_equals(section, ".text")) && !state->has_others;
	facts->of_names[id].is_defined = true;
	facts->of_names[id].moves_alone |= has_name || is_alone;
	facts->shared_definitions += !has_name && !is_alone;
	if (!has_name) {
		facts->has_odd_sections |= rest && is_alone && !section_prefix_is_all(rest);
		return OF_OK;
	}
	/* Many objects have the same inline function. */
	const struct group_link *last =
		groups_first(&facts->sections, groups_find(&facts->sections, &id, sizeof id));
	if (last && text_equals(facts->section_names.items[last->value], section))
		return OF_OK;
	TRY(groups_add(&facts->sections, &id, sizeof id, facts->section_names.count, err));
	TRY(arena_string(&facts->arena, section, &section, err));
	return ARRAY_PUSH(facts->section_names, section, err);
}

static enum of_status note_if_unsized(struct object_facts *facts, const struct symbol_table *table,
				      const struct definition *symbol, struct of_error *err)
{
	uint64_t size = 0;
	if (symbol->is_function && !symbol->size)
		symbol_table_section(table, symbol->section, &size);
	return size ? id_table_add_text(&facts->unsized, symbol->name, &(uint32_t){0}, err) : OF_OK;
}

static enum of_status read_definitions(struct object_facts *facts, const struct symbol_table *table,
				       struct of_error *err)
{
	AUTO_FREE struct section_state *states = NULL;
	TRY(ALLOCATE(states, table->section_count, err));
	AUTO_FREE ARRAY(struct listed_definition) found = {0};
	struct definition symbol;
	size_t undecided = 0;
	for (int i = 0; symbol_table_next(table, &i, &symbol);) {
		TRY(note_if_unsized(facts, table, &symbol, err));
		uint32_t id = object_facts_find(facts, symbol.name);
		if (id == NO_INDEX)
			continue;
		struct section_state *state = &states[symbol.section];
		state->is_wanted = true;
		state->offset = symbol.offset;
		facts->of_names[id].size = symbol.size;
		state->is_own |= ends_in_name(symbol_table_section(table, symbol.section, NULL),
					      symbol.name);
		undecided += !state->is_own;
		TRY(ARRAY_PUSH(found, ((struct listed_definition){id, symbol.section}), err));
	}
	for (int i = 0; undecided && symbol_table_next(table, &i, &symbol);) {
		struct section_state *state = &states[symbol.section];
		if (!state->is_wanted || state->is_own)
			continue;
		state->is_own = ends_in_name(symbol_table_section(table, symbol.section, NULL),
					     symbol.name);
		state->has_others |= symbol.is_function && symbol.offset != state->offset;
	}
	ARRAY_EACH (each, found)
		TRY(take_definition(facts, each->id,
				    symbol_table_section(table, each->section, NULL),
				    &states[each->section], err));
	return OF_OK;
}

struct reading {
	struct object_facts *facts;
	bool skips_split_objects;
	bool has_found_shared; /* a listed name of the user's that cannot move alone */
};

/*
 * Whether `.text`, the first section of code, is empty, as -ffunction-sections leaves it. Opening
 * the object to see would cost a tenth of lld's time, so this looks for itself where that is easy.
 */
static bool is_split(const struct object_file *object)
{
	Elf64_Ehdr file;
	Elf64_Shdr sections[HEADERS_PER_READ];
	memcpy(&file, object->head, sizeof file);
	if (object->size < sizeof file || file.e_ident[EI_CLASS] != ELFCLASS64 ||
	    file.e_shentsize != sizeof *sections)
		return false;
	for (uint64_t at = file.e_shoff;; at += sizeof sections) {
		size_t count =
			object_read(object, at, sections, sizeof sections) / sizeof *sections;
		for (size_t i = 0; i < count; i++)
			if (sections[i].sh_flags & SHF_EXECINSTR)
				return sections[i].sh_size == 0;
		if (count < COUNT_OF(sections))
			return false;
	}
}

static enum of_status read_elf(struct object_facts *facts, Elf *elf, struct of_error *err)
{
	struct symbol_table table;
	if (!symbol_table_open(elf, &table))
		return OF_OK;
	facts->has_gcc_lto |= elf_section_find(elf, ".gnu.lto_.opts", &(GElf_Shdr){0}) != NULL;
	return read_definitions(facts, &table, err);
}

static enum of_status read_object(void *context, const struct object_file *object,
				  struct of_error *err)
{
	struct reading *reading = context;
	struct object_facts *facts = reading->facts;
	facts->has_bitcode |= object_starts_with(object, BITCODE_MAGIC);
	if (!object_is_relocatable(object) || (reading->skips_split_objects && is_split(object)))
		return OF_OK;
	size_t shared_before = facts->shared_definitions;
	Elf *elf = elf_memory(object->bytes, object->size);
	enum of_status status = read_elf(facts, elf, err);
	elf_end(elf);
	reading->has_found_shared |= facts->shared_definitions > shared_before &&
				     (object->member || !toolchain_has_object(object->path));
	return status;
}

enum of_status object_facts_read(struct object_facts *facts, const struct listed_names *names,
				 const struct link_toolchain *toolchain, bool needs_sections,
				 struct of_error *err)
{
	facts->names = names;
	TRY(ARENA_ALLOCATE(&facts->arena, facts->of_names, names->list.count, err));
	TRY(ARENA_ALLOCATE(&facts->arena, facts->filter, FILTER_BITS / 8, err));
	ARRAY_EACH (listed, names->list) {
		uint32_t bit = filter_bit(listed->name);
		facts->filter[bit / 8] |= 1 << bit % 8;
	}
	elf_version(EV_CURRENT);
	struct reading reading = {facts, .skips_split_objects = !needs_sections};
	TRY(objects_walk(toolchain, read_object, &reading, err));
	if (needs_sections || !reading.has_found_shared)
		return OF_OK;
	/* One of the other objects may have a function of that name which can move. */
	reading.skips_split_objects = false;
	return objects_walk(toolchain, read_object, &reading, err);
}

void object_facts_deinit(struct object_facts *facts)
{
	groups_deinit(&facts->sections);
	free(facts->section_names.items);
	id_table_deinit(&facts->unsized);
	arena_deinit(&facts->arena);
}
