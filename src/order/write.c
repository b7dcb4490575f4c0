#include "order/write.h"

#include "base/text.h"
#include "linker/template.h"
#include "names/symbol.h"
#include "order/data_write.h"
#include "sections/map_evidence.h"

/* The bytes of the control character at @text, or 0 if it is something else. */
static size_t control_length(const char *text)
{
	const unsigned char *bytes = (const unsigned char *)text;
	if (bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] < 0xa0)
		return 2;
	return bytes[0] < ' ' || bytes[0] == 0x7f;
}

/* Prints a line that has no quoting, unless the name would end it or be read as another name. */
static void print_plain_line(const struct entry_printer *printer, const char *prefix,
			     const char *name)
{
	bool fits = !text_ends_with(name, " ") && (*prefix || (*name != '#' && *name != ' '));
	for (const char *at = name; fits && *at; at++)
		fits = !control_length(at);
	if (fits)
		fprintf(printer->file, "%s%s\n", prefix, name);
	else
		warnings_add(printer->warnings,
			     "%s: left out '%s', a name that this kind of file cannot hold; rename "
			     "the function",
			     printer->binary_path, name);
}

/*
 * Prints a pattern that matches @section. Wildcards count even in quotes, and what no quoting can
 * make safe is matched by `?`.
 */
static void print_pattern(FILE *file, const char *section)
{
	for (const char *at = section; *at; at++) {
		size_t unsafe = *at == '"' || *at == '\\' ? 1 : control_length(at);
		if (unsafe) {
			fwrite("??", 1, unsafe, file);
			at += unsafe - 1;
		} else if (*at == '*' || *at == '?' || *at == '[') {
			fprintf(file, "[%c]", *at);
		} else {
			fputc_unlocked(*at, file);
		}
	}
}

static void warn_of_left_out(const struct write_request *request, const struct entries *entries)
{
	if (!entries->left_out || !request->map_path)
		return;
	const struct input_section *section = &entries->first_left_out;
	const struct obstacle *obstacle = section_obstacle(section->kind);
	warnings_add(request->warnings,
		     "%s: left out %zu function%s that cannot move alone, as in %s; %s",
		     request->map_path, entries->left_out, plural(entries->left_out),
		     section->kind == SECTION_GO ? "Go code" : section->origin->object,
		     (obstacle ? obstacle : section_obstacle(SECTION_SHARED))->way_out);
}

static struct entry_printer printer_for(const struct write_request *request, enum entry_form form,
					FILE *file)
{
	return (struct entry_printer){
		file, form, "*(", ")", request->binary->path, request->warnings};
}

/* Prints the parts from *@next on that come ahead of the function at @position. */
static enum of_status print_parts(const struct write_request *request,
				  const struct entry_printer *printer, size_t position,
				  size_t *next, struct of_error *err)
{
	const planned_part_array *parts = request->parts;
	SCOPED(arena) struct arena arena = {0};
	for (; parts && *next < parts->count && parts->items[*next].position == position; ++*next) {
		const struct planned_part *part = &parts->items[*next];
		const struct function *function = &request->binary->functions.items[part->function];
		for (uint32_t i = 0; i < function->alias_count; i++) {
			const char *name;
			TRY(arena_format(&arena, &name, err, PART_NAME_FORMAT, function->aliases[i],
					 part->number));
			print_plain_line(printer, ".text.", name);
		}
		fputc('\n', printer->file);
	}
	return OF_OK;
}

/* A name stands for all functions that have it, and an outlined one may be in every object. */
static enum of_status write_portable(const struct write_request *request, FILE *file,
				     struct of_error *err)
{
	struct entry_printer printer = printer_for(request, ENTRY_SECTION, file);
	SCOPED(id_table) struct id_table written = {.borrows_keys = true};
	size_t next_part = 0;
	ARRAY_EACH (index, *request->functions) {
		TRY(print_parts(request, &printer, index - request->functions->items, &next_part,
				err));
		const struct function *function = &request->binary->functions.items[*index];
		bool has_line = false;
		for (uint32_t i = 0; i < function->alias_count; i++) {
			uint32_t known = written.count, id;
			TRY(id_table_add_text(&written, function->aliases[i], &id, err));
			if (id < known &&
			    (!request->repeats_names || name_is_outlined(function->aliases[i])))
				continue;
			print_plain_line(&printer, ".text.", function->aliases[i]);
			has_line = true;
		}
		if (has_line)
			fputc('\n', file);
	}
	TRY(print_parts(request, &printer, request->functions->count, &next_part, err));
	return data_write(request, NULL, NULL, &printer, err);
}

/* One name a statement: `*(a b)` would not order a and b, and costs old linkers far more. */
static void print_statement(const struct entry_printer *printer, const char *section)
{
	if (section == entry_point_section) {
		fputs("    *crt1.o(.text)\n", printer->file);
		return;
	}
	fprintf(printer->file, "    %s\"", printer->opening);
	print_pattern(printer->file, section);
	fprintf(printer->file, "\"%s\n", printer->closing);
}

void order_print_entry(const struct entry_printer *printer, const char *name)
{
	if (printer->form == ENTRY_SYMBOL) {
		print_plain_line(printer, "", name);
	} else if (printer->form == ENTRY_STATEMENT) {
		print_statement(printer, name);
	} else if (name != entry_point_section) {
		print_pattern(printer->file, name);
		fputc('\n', printer->file);
	}
}

static enum of_status write_entries(const struct write_request *request,
				    const struct order_format *format, FILE *file,
				    struct of_error *err)
{
	AUTO(link_map) struct link_map *map = NULL;
	if (request->map_path)
		TRY(link_map_read_for(request->map_path, request->binary, &map, err));
	SCOPED(sections) struct sections sections = {0};
	TRY(sections_init(&sections, request->binary, &(struct section_evidence){.map = map}, err));
	SCOPED(entries) struct entries entries = {0};
	TRY(entries_init(&entries, &sections, request->functions, request->parts,
			 format->form == ENTRY_SYMBOL, err));
	warn_of_left_out(request, &entries);
	struct entry_printer printer = printer_for(request, format->form, file);
	const char *template = format->template;
	template_print_until_field(&template, file);
	ARRAY_EACH (name, entries.names)
		order_print_entry(&printer, *name);
	template_print_until_field(&template, file);
	return data_write(request, format, &entries, &printer, err);
}

enum of_status order_write(const struct write_request *request, FILE *file, struct of_error *err)
{
	if (!request->linker || text_equals(request->linker, order_format_names[0])) {
		AUTO(link_map) struct link_map *map = NULL;
		if (request->map_path)
			TRY(link_map_read_for(request->map_path, request->binary, &map, err));
		return write_portable(request, file, err);
	}
	const struct order_format *format = order_format_find(request->linker);
	if (!format)
		return FAIL(err, OF_E_USAGE,
			    "there is no spelling '%s'; use portable, or a linker such as lld",
			    request->linker);
	return write_entries(request, format, file, err);
}
