/* GNU ld translates its headings, so lines are told apart by their shape alone. */
#include "linker/map.h"

#include <stdlib.h>

#include "base/text.h"
#include "names/section_prefix.h"

/* In the tables of lld and mold, the spaces between the last number and the text. */
enum {
	OUTPUT_SECTION_INDENT = 1,
	INPUT_SECTION_INDENT = 9
};

const char *const function_section_prefixes[] = {".text.", ".text.hot.", ".text.startup.",
						 ".text.exit.", ".text.unlikely."};

struct map_reader {
	struct link_map *map;
	bool past_discarded;	/* an output section has been seen */
	bool in_loaded_section; /* addresses are real, and not offsets into debug information */
	bool in_data;
	text_buffer broken_line; /* a long name, whose numbers are on the next line */
	const char *last_object;
};

static bool is_data(const char *name)
{
	static const char *const prefixes[] = {".rodata", ".data", ".bss", ".tdata",
					       ".gcc_except_table"};
	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (text_after(name, prefixes[i]))
			return true;
	return false;
}

static void enter_output_section(struct map_reader *reader, const char *name, uint64_t address)
{
	reader->past_discarded = true;
	/* The linker writes .eh_frame anew, and .tbss takes up no addresses. */
	reader->in_loaded_section =
		text_after(name, ".text") ||
		(address && !text_after(name, ".eh_frame") && !text_after(name, ".tbss"));
	reader->in_data = is_data(name);
}

static enum of_status add_discarded(struct link_map *map, const char *section, struct of_error *err)
{
	const char *name = text_after(section, ".text.");
	if (!name)
		return OF_OK;
	const char *bare = section_prefix_skip(name);
	name = bare ? bare : name;
	uint32_t id;
	return id_table_add_text(&map->discarded, name, &id, err);
}

/* The strings of @section are in the current line. */
static enum of_status add_section(struct map_reader *reader, struct map_row section,
				  struct of_error *err)
{
	struct link_map *map = reader->map;
	if (!reader->past_discarded)
		return add_discarded(map, section.name, err);
	uint32_t id;
	if (!section.size && text_after(section.name, ".text."))
		return id_table_add_text(&map->empty, section.name, &id, err);
	if (!reader->in_loaded_section || !section.size)
		return OF_OK;
	if (!text_equals(reader->last_object, section.object))
		TRY(arena_string(&map->arena, section.object, &reader->last_object, err));
	section.object = reader->last_object;
	TRY(arena_string(&map->arena, section.name, &section.name, err));
	section.name_id = NO_INDEX;
	if (reader->in_data || is_data(section.name))
		return ARRAY_PUSH(map->data, section, err);
	TRY(id_table_add_text(&map->names, section.name, &section.name_id, err));
	TRY(ARRAY_EXTEND(map->name_counts, map->names.count, err));
	map->name_counts.items[section.name_id]++;
	return ARRAY_PUSH(map->code, section, err);
}

/* Reads a number after spaces. It is hexadecimal if it starts with `0x`, or else if @is_hex. */
static bool scan_column(const char **cursor, bool is_hex, uint64_t *out)
{
	const char *at = *cursor + strspn(*cursor, " "), *digits = text_after(at, "0x");
	at = digits ? digits : at;
	if (!(digits || is_hex ? scan_hex(&at, out) : scan_decimal(&at, out)) ||
	    (*at && *at != ' '))
		return false;
	*cursor = at;
	return true;
}

/* `ADDRESS [LOAD-ADDRESS] SIZE ALIGNMENT TEXT` */
static enum of_status read_table_row(struct map_reader *reader, char *line, struct of_error *err)
{
	const struct map_columns *columns = reader->map->linker->map_columns;
	struct map_row section = {0};
	const char *at = line;
	uint64_t unused;
	if (!scan_column(&at, true, &section.address) ||
	    (columns->has_load_address && !scan_column(&at, true, &unused)) ||
	    !scan_column(&at, columns->sizes_are_hex, &section.size) ||
	    !scan_column(&at, false, &unused))
		return OF_OK;
	size_t indent = strspn(at, " ");
	char *text = line + (at - line) + indent;
	if (indent == OUTPUT_SECTION_INDENT)
		enter_output_section(reader, text, section.address);
	if (indent != INPUT_SECTION_INDENT || !reader->in_loaded_section)
		return OF_OK;
	char *name = strstr(text_trim(text), ":(");
	if (!name || !text_ends_with(name, ")"))
		return OF_OK;
	name[strlen(name) - 1] = '\0';
	*name = '\0';
	section.object = text;
	section.name = name + 2;
	return add_section(reader, section, err);
}

/* Finds ` 0xADDRESS 0xSIZE OBJECT` in @line, and returns where it starts; or NULL. */
static char *find_gnu_numbers(char *line, struct map_row *section)
{
	for (char *start = line; (start = strstr(start, " 0x")); start++) {
		const char *at = start;
		if (scan_column(&at, true, &section->address) &&
		    text_after(at + strspn(at, " "), "0x") &&
		    scan_column(&at, true, &section->size)) {
			section->object = at + strspn(at, " ");
			return start;
		}
	}
	return NULL;
}

/* GNU ld and gold: an output section starts in the first column, an input section in the second. */
static enum of_status read_gnu_line(struct map_reader *reader, char *line, struct of_error *err)
{
	struct map_row section = {0};
	char *numbers = find_gnu_numbers(line, &section);
	bool continues = text_after(line, "  "), was_broken = reader->broken_line.count;
	reader->broken_line.count = 0;
	if (!numbers)
		return continues ? OF_OK : text_append_string(&reader->broken_line, line, err);
	if (continues && !was_broken)
		return OF_OK;
	section.object = text_trim(line + (section.object - line));
	*numbers = '\0';
	char *name = continues ? reader->broken_line.items : line;
	bool is_input = *name == ' ';
	section.name = text_trim(name);
	if (!is_input)
		enter_output_section(reader, section.name, section.address);
	return is_input && *section.name != '*' ? add_section(reader, section, err) : OF_OK;
}

static enum of_status read_line(struct map_reader *reader, char *line, struct of_error *err)
{
	struct link_map *map = reader->map;
	if (!map->linker)
		map->linker = linker_of_map_line(line);
	return map->linker && map->linker->map_columns ? read_table_row(reader, line, err)
						       : read_gnu_line(reader, line, err);
}

static void map_reader_deinit(struct map_reader *reader)
{
	free(reader->broken_line.items);
}

static int by_address(const void *left, const void *right)
{
	const struct map_row *a = left, *b = right;
	return a->address != b->address ? COMPARE(a->address, b->address)
					: COMPARE(a->name_id, b->name_id);
}

enum of_status link_map_parse(struct input *input, struct link_map **out, struct of_error *err)
{
	AUTO(link_map) struct link_map *map = NULL;
	TRY(ALLOCATE(map, 1, err));
	map->names.borrows_keys = true;
	TRY(arena_string(&map->arena, input->name, &map->path, err));
	SCOPED(map_reader) struct map_reader reader = {.map = map};
	for (char *line;;) {
		TRY(input_line(input, &line, err));
		if (!line)
			break;
		TRY(read_line(&reader, line, err));
	}
	if (!map->linker)
		return FAIL(err, OF_E_INPUT,
			    "%s: not a link map of a known linker; add -Wl,-Map,FILE to "
			    "the link to get one",
			    map->path);
	ARRAY_SORT(map->code, by_address);
	ARRAY_SORT(map->data, by_address);
	*out = TAKE(map);
	return OF_OK;
}

enum of_status link_map_read(const char *path, struct link_map **out, struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	return link_map_parse(input, out, err);
}

void link_map_free(struct link_map *map)
{
	if (!map)
		return;
	free(map->code.items);
	free(map->data.items);
	free(map->name_counts.items);
	id_table_deinit(&map->names);
	id_table_deinit(&map->discarded);
	id_table_deinit(&map->empty);
	arena_deinit(&map->arena);
	free(map);
}

const struct map_row *link_map_find(const struct link_map *map, uint64_t address)
{
	const struct map_row *sections = map->code.items;
	size_t past = FIRST_WHERE(i, map->code.count, sections[i].address > address);
	const struct map_row *found = past ? &sections[past - 1] : NULL;
	return found && address - found->address < found->size ? found : NULL;
}
