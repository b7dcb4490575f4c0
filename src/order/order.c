#include "order/order.h"

#include <elf.h>
#include <stdlib.h>

#include "base/id_table.h"
#include "order/script_syntax.h"
#include "trace/native/format.h"

struct order_parser {
	struct order *order;
	struct list_reader reader;
	struct script_scanner script;
	uint32_t catch_all_statement; /* the latest statement that catches all remaining code */
};

static void order_parser_deinit(struct order_parser *parser)
{
	list_reader_deinit(&parser->reader);
	free(parser->script.word.items);
}

static enum of_status fail_too_long(const struct order *order, struct of_error *err)
{
	return FAIL(err, OF_E_LIMIT,
		    "%s: more than the limit of %d entries; check that this is the right file",
		    order->path, ORDER_ENTRY_LIMIT);
}

/* A pattern, such as gold's final `.rodata*`, names no object. */
static enum of_status add_data(struct order_parser *parser, const char *section,
			       struct of_error *err)
{
	struct order *order = parser->order;
	struct data_line line = {text_after(section, DATA_PREFIX),
				 parser->reader.input->line_number};
	if (!line.name || !*line.name || strpbrk(line.name, "*?["))
		return OF_OK;
	if (order->data.count == ORDER_ENTRY_LIMIT)
		return fail_too_long(order, err);
	TRY(arena_string(&order->arena, line.name, &line.name, err));
	return ARRAY_PUSH(order->data, line, err);
}

/* In a linker's own file, `.rodata.f` holds the jump tables of `.text.f`, and goes with that. */
static enum of_status drop_jump_tables(struct order *order, struct of_error *err)
{
	if (!order->data.count || !(order->has_catch_all || order->syntax == ORDER_SCRIPT))
		return OF_OK;
	SCOPED(id_table) struct id_table functions = {.borrows_keys = true};
	ARRAY_EACH (entry, order->entries)
		TRY(id_table_add_text(&functions, entry->written.name, &(uint32_t){0}, err));
	size_t kept = 0;
	ARRAY_EACH (line, order->data)
		if (id_table_find_text(&functions, line->name) == NO_INDEX)
			order->data.items[kept++] = *line;
	order->data.count = kept;
	return OF_OK;
}

static enum of_status add(struct order_parser *parser, struct list_entry written,
			  uint32_t statement, struct of_error *err)
{
	struct order *order = parser->order;
	if (written.name && !written.is_section &&
	    (text_after(written.name, DATA_PREFIX) || text_equals(written.name, ".rodata*")))
		return add_data(parser, written.name, err);
	order->has_catch_all |= written.is_catch_all;
	/* `*(.text.hot .text.hot.*)` is part of the default script, and names no function. */
	if (statement && written.is_catch_all) {
		parser->catch_all_statement = statement;
		while (order->entries.count &&
		       order->entries.items[order->entries.count - 1].statement == statement)
			order->entries.count--;
	}
	if (!written.name ||
	    (statement && (!written.is_section || statement == parser->catch_all_statement)))
		return OF_OK;
	if (order->entries.count == ORDER_ENTRY_LIMIT)
		return fail_too_long(order, err);
	TRY(arena_string(&order->arena, written.name, &written.name, err));
	TRY(arena_string(&order->arena, written.literal, &written.literal, err));
	struct order_entry entry = {written, parser->reader.input->line_number, statement};
	return ARRAY_PUSH(order->entries, entry, err);
}

static enum of_status take_line(struct order_parser *parser, char *line, struct of_error *err)
{
	struct list_entry entry;
	if (!script_has_line(&parser->script, parser->order->syntax == ORDER_LIST, line)) {
		TRY(list_read_line(&parser->reader, line, &entry, err));
		return add(parser, entry, 0, err);
	}
	for (char *section;;) {
		TRY(script_next_section(&parser->script, &line, &section, err));
		if (!section)
			return OF_OK;
		TRY(list_read_word(&parser->reader, section, &entry, err));
		TRY(add(parser, entry, parser->script.statement, err));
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
	char *line;
	TRY(list_next_line(&parser->reader, &line, err));
	if (!line)
		return OF_OK;
	parser->order->syntax = script_starts_with(line) ? ORDER_SCRIPT : ORDER_LIST;
	while (line) {
		TRY(take_line(parser, line, err));
		TRY(list_next_line(&parser->reader, &line, err));
	}
	TRY(script_finish(&parser->script, err));
	/* An empty file is an empty order. This one has text, in a spelling that is not known. */
	if (parser->order->entries.count == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: no name of a function can be read from it; write one symbol or "
			    "`.text.NAME` on each line, or make the file with `orderfile generate`",
			    parser->order->path);
	return drop_jump_tables(parser->order, err);
}

enum of_status order_parse(struct input *input, struct order **out, struct of_error *err)
{
	AUTO(order) struct order *order = NULL;
	TRY(refuse_other_files(input, err));
	TRY(ALLOCATE(order, 1, err));
	TRY(arena_string(&order->arena, input->name, &order->path, err));
	SCOPED(order_parser)
	struct order_parser parser = {
		.order = order, .reader.input = input, .script.reader = &parser.reader};
	TRY(read_lines(&parser, err));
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
	free(order->data.items);
	arena_deinit(&order->arena);
	free(order);
}
