#include "run/link/data_forecast.h"

#include <stdlib.h>

#include "base/groups.h"
#include "binary/elf_section.h"
#include "names/section_prefix.h"
#include "names/symbol.h"
#include "run/link/objects.h"

struct survey {
	struct data_forecast *data;
	const struct forecast *forecast;
	text_array wanted;	   /* names of objects */
	struct id_table families;  /* of those */
	struct id_table functions; /* names that only the last output has shown */
	struct groups found;	   /* by id in `families`: indexes into `found_names` */
	text_array found_names;	   /* of objects that have a section */
	bool has_unknown_code;
};

static void survey_deinit(struct survey *survey)
{
	free(survey->wanted.items);
	id_table_deinit(&survey->families);
	id_table_deinit(&survey->functions);
	groups_deinit(&survey->found);
	free(survey->found_names.items);
}

static uint32_t family_of(const struct survey *survey, const char *name)
{
	return id_table_find(&survey->families, name, name_base_length(name));
}

static bool is_listed_function(const struct survey *survey, const char *name)
{
	return name && (object_facts_find(&survey->forecast->objects, name) != NO_INDEX ||
			id_table_find_text(&survey->functions, name) != NO_INDEX);
}

/* @name follows `.rodata.`. */
static enum of_status note_section(struct survey *survey, const char *name, struct of_error *err)
{
	uint32_t family = family_of(survey, name);
	if (family != NO_INDEX) {
		TRY(arena_string(&survey->data->symbols.arena, name, &name, err));
		TRY(groups_add(&survey->found, &family, sizeof family, survey->found_names.count,
			       err));
		return ARRAY_PUSH(survey->found_names, name, err);
	}
	if (is_listed_function(survey, name) ||
	    is_listed_function(survey, section_prefix_skip(name)))
		return data_sections_add(&survey->data->sections.tables, name, err);
	return OF_OK;
}

static enum of_status note_plain_section(struct survey *survey, Elf *elf, size_t index,
					 struct of_error *err)
{
	GElf_Shdr header = {0};
	Elf_Data *symbols = elf_getdata(elf_section_next(elf, NULL, SHT_SYMTAB, &header), NULL);
	GElf_Sym symbol;
	for (int i = 1; symbols && gelf_getsym(symbols, i, &symbol); i++) {
		const char *name = symbol.st_shndx == index
					   ? elf_strptr(elf, header.sh_link, symbol.st_name)
					   : NULL;
		if (name && family_of(survey, name) != NO_INDEX)
			TRY(id_table_add_text(&survey->data->stuck, name, &(uint32_t){0}, err));
	}
	return OF_OK;
}

static enum of_status read_sections(struct survey *survey, Elf *elf, struct of_error *err)
{
	size_t strings;
	if (elf_getshdrstrndx(elf, &strings) != 0)
		return OF_OK;
	GElf_Shdr header;
	for (Elf_Scn *section = NULL;
	     (section = elf_section_next(elf, section, SHT_PROGBITS, &header));) {
		if ((header.sh_flags & (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR | SHF_MERGE)) !=
			    SHF_ALLOC ||
		    !header.sh_size)
			continue;
		const char *name = elf_strptr(elf, strings, header.sh_name);
		if (text_equals(name, READ_ONLY_SECTION))
			TRY(note_plain_section(survey, elf, elf_ndxscn(section), err));
		else if (name && (name = text_after(name, DATA_PREFIX)))
			TRY(note_section(survey, name, err));
	}
	return OF_OK;
}

static bool is_input_of(const struct link_command *command, const char *path)
{
	ARRAY_EACH (input, command->inputs)
		if (text_equals(*input, path))
			return true;
	return false;
}

/* A compiler passes on libraries and scripts, and keeps what it compiles from the linker. */
static bool is_source(const struct survey *survey, const char *path)
{
	const struct link_toolchain *toolchain = survey->forecast->toolchain;
	return !toolchain->command->runs_linker && is_input_of(toolchain->command, path) &&
	       !is_input_of(&toolchain->line, path);
}

static enum of_status read_object(void *context, const struct object_file *object,
				  struct of_error *err)
{
	struct survey *survey = context;
	if (!object_is_relocatable(object)) {
		survey->has_unknown_code |= !object->member && is_source(survey, object->path);
		return OF_OK;
	}
	Elf *elf = elf_memory(object->bytes, object->size);
	enum of_status status = read_sections(survey, elf, err);
	elf_end(elf);
	return status;
}

static enum of_status want_object(struct survey *survey, const char *name, struct of_error *err)
{
	TRY(arena_string(&survey->data->symbols.arena, name, &name, err));
	TRY(id_table_add(&survey->families, name, name_base_length(name), &(uint32_t){0}, err));
	return ARRAY_PUSH(survey->wanted, name, err);
}

static enum of_status want_resolved(struct survey *survey, const struct resolved_order *resolved,
				    struct of_error *err)
{
	struct data_forecast *data = survey->data;
	bool by_symbol = survey->forecast->toolchain->linker->moves_by_symbol;
	ARRAY_EACH (entry, resolved->data.entries) {
		for (uint32_t i = 0; i < entry->objects.count; i++) {
			const struct data_object *object =
				&resolved->data.objects.items
					 [resolved->data.listed.items[entry->objects.first + i]];
			const char *name;
			if (entry->is_bare && by_symbol) {
				TRY(arena_string(&data->symbols.arena, object->name, &name, err));
				TRY(entries_add(&data->symbols, name, err));
			} else if (object->is_read_only) {
				TRY(want_object(survey, object->name, err));
			}
		}
	}
	for (size_t i = 0; survey->wanted.count && i < resolved->functions.count; i++) {
		const struct function *function =
			&resolved->binary->functions.items[resolved->functions.items[i]];
		for (uint32_t k = 0; k < function->alias_count; k++)
			TRY(id_table_add_text(&survey->functions, function->aliases[k],
					      &(uint32_t){0}, err));
	}
	return OF_OK;
}

static enum of_status add_object(struct data_forecast *data, const char *name, struct of_error *err)
{
	TRY(entries_add(&data->symbols, name, err));
	return data_sections_add(&data->sections.objects, name, err);
}

/* By its symbol, an object would drag along all else in its file's `.rodata`. */
static enum of_status add_objects(struct survey *survey, struct of_error *err)
{
	uint32_t families_done = 0;
	ARRAY_EACH (name, survey->wanted) {
		uint32_t family = family_of(survey, *name);
		uint32_t group = family < families_done
					 ? NO_INDEX
					 : groups_find(&survey->found, &family, sizeof family);
		families_done += family == families_done;
		for (const struct group_link *link = groups_first(&survey->found, group); link;
		     link = groups_next(&survey->found, link))
			TRY(add_object(survey->data, survey->found_names.items[link->value], err));
		if (id_table_find_text(&survey->data->stuck, *name) == NO_INDEX)
			TRY(add_object(survey->data, *name, err));
	}
	return OF_OK;
}

static enum of_status guess_tables(struct data_forecast *data, const struct forecast *forecast,
				   struct of_error *err)
{
	ARRAY_EACH (listed, forecast->names.list)
		if (!listed->entry->written.is_pattern)
			TRY(data_sections_add(&data->sections.tables, listed->name, err));
	return data_sections_add(&data->sections.tables, "startup.main", err);
}

enum of_status data_forecast_make(struct data_forecast *data, const struct forecast *forecast,
				  const struct order *order, const struct resolved_order *resolved,
				  struct of_error *err)
{
	data_forecast_deinit(data);
	*data = (struct data_forecast){0};
	SCOPED(survey)
	struct survey survey = {
		data, forecast, .families.borrows_keys = true, .functions.borrows_keys = true,
		.has_unknown_code = forecast->objects.has_bitcode || forecast->objects.has_gcc_lto};
	if (resolved)
		TRY(want_resolved(&survey, resolved, err));
	for (size_t i = 0; !resolved && i < order->data.count; i++)
		TRY(want_object(&survey, order->data.items[i].name, err));
	data->has_layout = survey.wanted.count > 0;
	if (!data->has_layout)
		return OF_OK;
	TRY(objects_walk(forecast->toolchain, read_object, &survey, err));
	TRY(add_objects(&survey, err));
	return survey.has_unknown_code ? guess_tables(data, forecast, err) : OF_OK;
}

void data_forecast_deinit(struct data_forecast *data)
{
	data_sections_deinit(&data->sections);
	entries_deinit(&data->symbols);
	id_table_deinit(&data->stuck);
}

bool data_forecast_covers(const struct data_forecast *data, const struct forecast *forecast,
			  const char *name)
{
	bool is_in_list = forecast->toolchain->linker->moves_by_symbol &&
			  object_facts_find(&forecast->objects, name) != NO_INDEX;
	return is_in_list || id_table_find_text(&data->symbols.seen, name) != NO_INDEX ||
	       id_table_find_text(&data->stuck, name) != NO_INDEX;
}
