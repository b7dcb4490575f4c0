/* A plain list of names in order of first call. An order file of symbols or sections is one. */
#include <stdlib.h>

#include "base/path.h"
#include "names/section_prefix.h"
#include "trace/plausible_name.h"
#include "trace/scan.h"
#include "trace/symbolizer.h"

struct name_list {
	struct symbolizer symbolizer;
	struct input *input;
	bool names_files; /* `llvm-profdata order` puts `# FILE` before each static */
	text_buffer file;
	bool is_unmistakable;
};

static void name_list_deinit(struct name_list *list)
{
	symbolizer_deinit(&list->symbolizer);
	input_free(list->input);
	free(list->file.items);
}

/* The catch-all lines of an order file. */
static bool is_pattern(const char *line)
{
	return text_equals(line, ".text") || (text_after(line, ".text") && strpbrk(line, "*?"));
}

static bool is_list_line(char *line)
{
	return is_pattern(line) || name_is_plausible(line);
}

static const char *without_section_prefix(const char *line, const struct binary *binary)
{

	const char *name = text_after(line, ".text.");
	if (!name || (binary && binary_find_name(binary, line)))
		return line;
	if (binary && binary_find_name(binary, name))
		return name;
	if (section_prefix_is_all(name) && text_ends_with(name, "."))
		return "";
	const char *rest = section_prefix_skip(name);
	return rest ? rest : name;
}

/* BOLT numbers local symbols: `name/1`. */
static void cut_local_number(char *name)
{
	char *slash = strrchr(name, '/');
	uint64_t number;
	if (slash && slash > name && parse_decimal(slash + 1, &number))
		*slash = '\0';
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
	if (!reading->format_is_given && !is_list_line(line))
		return FAIL_AT_LINE(list->input, err,
				    "this does not look like the name of a function; if it is one, "
				    "add --input-format names");
	list->is_unmistakable |=
		strpbrk(line, "_:(") || text_after(line, ".text.") || text_equals(line, "main");
	cut_local_number(line);
	const char *name = without_section_prefix(line, reading->binary);
	if (is_pattern(line) || !*name)
		return OF_OK;
	struct event event = {.kind = EVENT_FIRST_CALL};
	TRY(find_symbol(list, name, &event.symbol, err));
	return sink_accept(reading->sink, &event, err);
}

static enum of_status read_names(struct trace_reading *reading, struct of_error *err)
{
	SCOPED(name_list) struct name_list list = {.symbolizer.reading = reading};
	TRY(reading_open(reading, 0, &list.input, err));
	TRY(reading_begin_run(reading, (struct run_header){.content = RUN_HAS_ORDER}, err));
	for (;;) {
		char *line;
		TRY(input_line(list.input, &line, err));
		if (!line)
			break;
		line = text_trim(line);
		if (*line == '#')
			TRY(read_comment(&list, skip_blanks(line + 1), err));
		else if (*line)
			TRY(read_name(&list, line, err));
	}
	symbolizer_report(&list.symbolizer);
	/* A binary would show the mistake, by having none of the words. */
	if (!list.is_unmistakable && !reading->format_is_given && !reading->binary)
		warnings_add(reading->warnings,
			     "%s: taken for a plain list of function names; if it is one, say so "
			     "with --input-format names",
			     list.input->name);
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
