/* A plain list of names in order of first call. An order file of symbols or sections is one. */
#include <stdlib.h>

#include "base/path.h"
#include "names/list.h"
#include "names/section_prefix.h"
#include "trace/plausible_name.h"
#include "trace/scan.h"
#include "trace/symbolizer.h"

struct name_list {
	struct symbolizer symbolizer;
	struct list_reader reader;
	bool names_files; /* `llvm-profdata order` puts `# FILE` before each static */
	text_buffer file;
	bool is_unmistakable;
};

static void name_list_deinit(struct name_list *list)
{
	symbolizer_deinit(&list->symbolizer);
	input_free(list->reader.input);
	list_reader_deinit(&list->reader);
	free(list->file.items);
}

static bool is_list_line(char *line)
{
	char *comment = list_find_comment(line);
	if (comment)
		*comment = '\0';
	line = text_trim(line);
	return !*line || (text_after(line, ".text") && strpbrk(line, "*?")) ||
	       name_is_plausible(line);
}

static bool binary_has(void *context, const char *name)
{
	const struct trace_reading *reading = context;
	return reading->binary && binary_find_name(reading->binary, name);
}

static enum of_status read_comment(struct name_list *list, const char *comment,
				   struct of_error *err)
{
	list->file.count = 0;
	if (text_after(comment, "Ordered ") && text_ends_with(comment, " functions"))
		list->names_files = true;
	else if (list->names_files && !text_after(comment, "Warning: ") &&
		 !text_after(comment, "Total area"))
		return text_append_string(&list->file, comment, err);
	return OF_OK;
}

static enum of_status find_symbol(struct name_list *list, const char *name, uint32_t *symbol,
				  struct of_error *err)
{
	struct symbolizer *symbolizer = &list->symbolizer;
	struct reported_code code = {.name = name};
	TRY(symbolizer_use_object(symbolizer, UNNAMED_OBJECT, NULL, &code.object, err));
	if (text_after(name, "0x"))
		return symbolizer_add_other(symbolizer, code.object, name, CODE_UNKNOWN, symbol,
					    err);
	if (!list->file.count)
		return symbolizer_find(symbolizer, &code, symbol, err);
	list->file.count = 0;
	uint32_t module;
	TRY(catalog_add_module(symbolizer->reading->catalog, UNNAMED_OBJECT, NULL, MODULE_UNNAMED,
			       &module, err));
	return catalog_add_name(symbolizer->reading->catalog, module, name,
				path_file_name(list->file.items), symbol, err);
}

static enum of_status read_name(struct name_list *list, char *line, struct of_error *err)
{
	struct trace_reading *reading = list->symbolizer.reading;
	list->is_unmistakable |=
		strpbrk(line, "_:(") || text_after(line, ".text.") || text_equals(line, "main");
	struct list_entry entry;
	TRY(list_read_line(&list->reader, line, &entry, err));
	if (!entry.name || entry.is_pattern ||
	    (entry.is_section && section_prefix_is_all(entry.name) &&
	     text_ends_with(entry.name, ".")))
		return OF_OK;
	const char *name = list_entry_symbol(&entry, &(struct known_names){binary_has, reading});
	if (!reading->format_is_given && !name_is_plausible(line) && !binary_has(reading, name))
		return FAIL_AT_LINE(list->reader.input, err,
				    "this does not look like the name of a function; if it is one, "
				    "add --input-format names");
	struct event event = {.kind = EVENT_FIRST_CALL};
	TRY(find_symbol(list, name, &event.symbol, err));
	return sink_accept(reading->sink, &event, err);
}

static enum of_status read_names(struct trace_reading *reading, struct of_error *err)
{
	SCOPED(name_list)
	struct name_list list = {.symbolizer.reading = reading, .reader.gives_remarks = true};
	TRY(reading_open(reading, 0, &list.reader.input, err));
	TRY(reading_begin_run(reading, (struct run_header){.content = RUN_HAS_ORDER}, err));
	for (;;) {
		char *line;
		TRY(list_next_line(&list.reader, &line, err));
		if (!line)
			break;
		if (*line == '#')
			TRY(read_comment(&list, skip_blanks(line + 1), err));
		else
			TRY(read_name(&list, line, err));
	}
	symbolizer_report(&list.symbolizer);
	/* A binary would show the mistake, by having none of the words. */
	if (!list.is_unmistakable && !reading->format_is_given && !reading->binary)
		warnings_add(reading->warnings,
			     "%s: taken for a plain list of function names; if it is one, say so "
			     "with --input-format names",
			     list.reader.input->name);
	return OF_OK;
}

static bool recognizes(const struct trace_head *head)
{
	return head_has_only(head, is_list_line);
}

const struct trace_reader names_reader = {
	.name = "names",
	.summary = "function names, one a line, such as an order file",
	.recognizes = recognizes,
	.is_guess = true,
	.read = read_names,
};
