#include "order/order.h"

#include <elf.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "names/section_prefix.h"
#include "order/syntax.h"
#include "trace/native/format.h"

/* The length of an escape such as `[*]` at @text, whose second character is the one meant; or 0. */
static size_t escape_length(const char *text)
{
	if (text[0] == '[' && text[1] && strchr("*?[]", text[1]) && text[2] == ']')
		return 3;
	if (text_after(text, "[\\\\]"))
		return 4;
	return text[0] == '\\' && text[1] && strchr("*?[]\\", text[1]) ? 2 : 0;
}

static bool has_wildcards(const char *name)
{
	/* The names of Go and Objective-C have brackets and stars of their own. */
	if (strpbrk(name, "( "))
		return false;
	while ((name = strpbrk(name, "*?[\\"))) {
		size_t escape = escape_length(name);
		if (!escape && *name != '\\')
			return true;
		name += escape ? escape : 1;
	}
	return false;
}

static enum of_status read_wildcards(struct order *order, struct order_entry *entry,
				     struct of_error *err)
{
	entry->is_pattern = has_wildcards(entry->name);
	if (entry->is_pattern)
		return OF_OK;
	char *plain;
	TRY(ARENA_ALLOCATE(&order->arena, plain, strlen(entry->name) + 1, err));
	const char *from = entry->name;
	for (char *to = plain; *from; to++) {
		size_t escape = escape_length(from);
		*to = from[escape > 0];
		from += escape ? escape : 1;
	}
	entry->literal = entry->literal ? entry->literal : entry->name;
	entry->name = plain;
	return OF_OK;
}

static size_t section_prefix_length(const char *text)
{
	const char *name = text_after(text, ".text.");
	/* `.text*.f` is f under any prefix. */
	name = name ? name : text_after(text, ".text*.");
	return name ? (size_t)(name - text) : 0;
}

enum of_status parser_add(struct order_parser *parser, const char *text, const char *written,
			  struct of_error *err)
{
	struct order *order = parser->order;
	if (section_is_catch_all(text)) {
		order->has_catch_all = parser->catches_all = true;
		return OF_OK;
	}
	size_t prefix = section_prefix_length(text);
	if (!text[prefix] || text_equals(text, ".text") || (parser->depth && !prefix))
		return OF_OK;
	if (order->entries.count == ORDER_ENTRY_LIMIT)
		return FAIL(
			err, OF_E_LIMIT,
			"%s: more than the limit of %d entries; check that this is the right file",
			order->path, ORDER_ENTRY_LIMIT);
	struct order_entry entry = {.line = parser->input->line_number,
				    .statement = parser->depth ? parser->statement : 0,
				    .is_section = prefix > 0};
	TRY(arena_string(&order->arena, text + prefix, &entry.name, err));
	TRY(arena_string(&order->arena, written ? written + prefix : NULL, &entry.literal, err));
	if (entry.is_section && strpbrk(entry.name, "*?[\\"))
		TRY(read_wildcards(order, &entry, err));
	return ARRAY_PUSH(order->entries, entry, err);
}

char *parser_skip_comments(struct order_parser *parser, char *text)
{
	for (;;) {
		if (parser->comment_line) {
			char *end = strstr(text, "*/");
			if (!end)
				return text + strlen(text);
			parser->comment_line = 0;
			text = end + 2;
		}
		text += strspn(text, " \t\r\f\v");
		if (!text_after(text, "/*"))
			return text;
		parser->comment_line = parser->input->line_number;
		text += 2;
	}
}

static enum of_status refuse_other_files(struct input *input, struct of_error *err)
{
	const char *head;
	size_t length;
	TRY(input_peek(input, &head, &length, err));
	if (text_after(head, ELFMAG))
		return FAIL(
			err, OF_E_INPUT,
			"%s: this is a binary, not an order file; the order file comes first, or "
			"make one with `orderfile record` and `orderfile generate`",
			input->name);
	if (text_after(skip_byte_order_mark(head), NATIVE_MAGIC " "))
		return FAIL(
			err, OF_E_INPUT,
			"%s: this is a trace; make an order file from it with `orderfile generate`",
			input->name);
	return OF_OK;
}

static enum of_status read_lines(struct order_parser *parser, struct of_error *err)
{
	bool is_first = true;
	for (char *line;;) {
		TRY(input_line(parser->input, &line, err));
		if (!line)
			return OF_OK;
		line = parser_skip_comments(parser, text_trim(line));
		if (!*line || *line == '#' || text_after(line, "//"))
			continue;
		if (text_after(line, "<<<<<<< "))
			return FAIL_AT_LINE(
				parser->input, err,
				"a merge conflict; keep one side, or generate the file again");
		if (is_first)
			parser->order->syntax =
				script_starts_with(line) ? ORDER_SCRIPT : ORDER_LIST;
		is_first = false;
		TRY(script_has_line(parser, line) ? script_take_line(parser, line, err)
						  : list_take_line(parser, line, err));
	}
}

enum of_status order_parse(struct input *input, struct order **out, struct of_error *err)
{
	AUTO(order) struct order *order = NULL;
	TRY(refuse_other_files(input, err));
	TRY(ALLOCATE(order, 1, err));
	TRY(arena_string(&order->arena, input->name, &order->path, err));
	struct order_parser parser = {.order = order, .input = input};
	TRY(read_lines(&parser, err));
	if (parser.comment_line)
		return FAIL(err, OF_E_INPUT,
			    "%s:%" PRIu64 ": this comment never ends; close it with */",
			    order->path, parser.comment_line);
	TRY(script_finish(&parser, err));
	*out = TAKE(order);
	return OF_OK;
}

enum of_status order_read(const char *path, struct order **out, struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	return order_parse(input, out, err);
}

void order_free(struct order *order)
{
	if (!order)
		return;
	free(order->entries.items);
	arena_deinit(&order->arena);
	free(order);
}
