#include "order/data_write.h"

#include "linker/template.h"

enum of_status data_sections_add(struct entries *sections, const char *name, struct of_error *err)
{
	const char *section;
	TRY(arena_format(&sections->arena, &section, err, DATA_PREFIX "%s", name));
	return entries_add(sections, section, err);
}

void data_sections_deinit(struct data_sections *sections)
{
	entries_deinit(&sections->tables);
	entries_deinit(&sections->objects);
}

void data_sections_print(const struct data_sections *sections, const char *template,
			 const struct entry_printer *printer)
{
	/* lld tries each statement on every section, so its template has one for all tables. */
	struct entry_printer word = {printer->file, ENTRY_STATEMENT, .opening = "", .closing = ""};
	bool by_symbol = printer->form == ENTRY_SYMBOL;
	template_print_until_field(&template, printer->file);
	ARRAY_EACH (table, sections->tables.names)
		order_print_entry(by_symbol ? &word : printer, *table);
	ARRAY_EACH (object, sections->objects.names)
		if (!by_symbol)
			order_print_entry(printer, *object);
	template_print_until_field(&template, printer->file);
}

/* A bare symbol stays one, since it may be of any kind of data. */
static enum of_status write_lines(const struct resolved_data *data, bool is_portable,
				  const struct entry_printer *printer, struct of_error *err)
{
	SCOPED(entries) struct entries lines = {0};
	ARRAY_EACH (entry, data->entries) {
		for (uint32_t i = 0; i < entry->objects.count; i++) {
			const char *name =
				data->objects.items[data->listed.items[entry->objects.first + i]]
					.name;
			TRY(is_portable && !entry->is_bare ? data_sections_add(&lines, name, err)
							   : entries_add(&lines, name, err));
		}
	}
	struct entry_printer plain = *printer;
	plain.form = ENTRY_SYMBOL;
	ARRAY_EACH (line, lines.names)
		order_print_entry(&plain, *line);
	return OF_OK;
}

static enum of_status write_sections(const struct resolved_data *data, const char *template,
				     const struct entries *code,
				     const struct entry_printer *printer, struct of_error *err)
{
	SCOPED(data_sections) struct data_sections sections = {0};
	ARRAY_EACH (index, data->listed)
		if (data->objects.items[*index].is_read_only)
			TRY(data_sections_add(&sections.objects, data->objects.items[*index].name,
					      err));
	if (!sections.objects.names.count)
		return OF_OK;
	/* The jump tables of `.text.NAME` are in `.rodata.NAME`. */
	ARRAY_EACH (section, code->names) {
		const char *name = text_after(*section, ".text.");
		if (name)
			TRY(data_sections_add(&sections.tables, name, err));
	}
	data_sections_print(&sections, template, printer);
	return OF_OK;
}

static bool has_data_lines(const struct resolved_data *data)
{
	ARRAY_EACH (entry, data->entries)
		if (!entry->is_bare)
			return true;
	return false;
}

enum of_status data_write(const struct write_request *request, const struct order_format *format,
			  const struct entries *code, const struct entry_printer *printer,
			  struct of_error *err)
{
	const struct resolved_data *data = request->data;
	if (!data || !data->listed.count)
		return OF_OK;
	if (format && format->form != ENTRY_SYMBOL)
		return write_sections(data, format->data_template, code, printer, err);
	if (format && has_data_lines(data))
		warnings_add(request->warnings,
			     "%s: a list of symbols cannot move jump tables and strings, so its "
			     "data gains little; give the portable form to `orderfile link`",
			     request->binary->path);
	return write_lines(data, !format, printer, err);
}
