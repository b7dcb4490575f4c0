#include "order/order.h"

#include <stdlib.h>

#include "base/text.h"

enum of_status order_parse(struct input *input, struct order **out, struct of_error *err)
{
	AUTO(order) struct order *order = NULL;
	TRY(ALLOCATE(order, 1, err));
	TRY(arena_string(&order->arena, input->name, &order->path, err));
	for (char *line;;) {
		TRY(input_line(input, &line, err));
		if (!line)
			break;
		line = text_trim(line);
		if (!*line || *line == '#')
			continue;
		const char *section = text_after(line, ".text.");
		struct order_entry entry = {.is_section = section, .line = input->line_number};
		TRY(arena_string(&order->arena, section ? section : line, &entry.name, err));
		TRY(ARRAY_PUSH(order->entries, entry, err));
	}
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

const char *order_name_without_prefix(const char *name)
{
	static const char *const prefixes[] = {"startup.", "hot.", "unlikely.", "exit."};
	for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
		const char *rest = text_after(name, prefixes[i]);
		if (rest && *rest)
			return rest;
	}
	return NULL;
}
