#include "trace/readable_names.h"

#include <stdlib.h>

#include "binary/demangle.h"

/* Cuts off the last bracketed list and what follows it. Returns false if there is none. */
static bool remove_parameters(char *name)
{
	size_t depth = 0;
	for (char *end = strrchr(name, ')'); end && end > name; end--) {
		depth += *end == ')';
		if (*end == '(' && --depth == 0) {
			*end = '\0';
			return true;
		}
	}
	return false;
}

/* Only the name of a template has a return type before it. */
static char *skip_return_type(char *name)
{
	if (!text_ends_with(name, ">"))
		return name;
	size_t depth = 0;
	char *start = name;
	for (char *at = name; *at && (depth || !text_after(at, "operator")); at++) {
		depth += *at == '<' || *at == '(';
		depth -= depth && (*at == '>' || *at == ')');
		if (*at == ' ' && depth == 0)
			start = at + 1;
	}
	return start;
}

/* The angle brackets of `operator<<` and `operator->` are not a template's, so they stay. */
static void remove_template_arguments(char *name)
{
	char *to = name;
	size_t depth = 0;
	for (const char *from = name; *from; from++) {
		const char *symbol = depth ? NULL : text_after(from, "operator");
		if (symbol) {
			size_t length = symbol - from + strspn(symbol, "<>=-");
			memmove(to, from, length);
			to += length;
			from += length - 1;
		} else if (*from == '<') {
			depth++;
		} else if (depth) {
			depth -= *from == '>';
		} else {
			*to++ = *from;
		}
	}
	*to = '\0';
}

static enum of_status add(struct readable_names *names, const char *spelling,
			  struct readable_use use, struct of_error *err)
{
	uint32_t id;
	TRY(id_table_add_text(&names->spellings, spelling, &id, err));
	if (id == names->first_use.count)
		TRY(ARRAY_PUSH(names->first_use, NO_INDEX, err));
	use.next = names->first_use.items[id];
	if (use.next != NO_INDEX && names->uses.items[use.next].function == use.function)
		return OF_OK;
	names->first_use.items[id] = names->uses.count;
	return ARRAY_PUSH(names->uses, use, err);
}

static enum of_status add_spellings(struct readable_names *names, struct readable_use use,
				    text_buffer *buffer, struct of_error *err)
{
	const char *full = demangle(use.symbol, buffer);
	if (full == use.symbol)
		return OF_OK;
	TRY(add(names, full, use, err));
	if (!remove_parameters(buffer->items))
		return OF_OK;
	char *name = skip_return_type(buffer->items);
	TRY(add(names, name, use, err));
	remove_template_arguments(name);
	return add(names, text_trim(name), use, err);
}

enum of_status readable_names_init(struct readable_names *names, const struct binary *binary,
				   struct of_error *err)
{
	AUTO_FREE text_buffer buffer = {0};
	/* Backwards, so that each chain comes out by rising address. */
	for (uint32_t index = binary->functions.count; index-- > 0;) {
		const struct function *function = &binary->functions.items[index];
		for (uint32_t i = 0; i < function->alias_count; i++) {
			struct readable_use use = {function->aliases[i], index, NO_INDEX};
			TRY(add_spellings(names, use, &buffer, err));
		}
	}
	return OF_OK;
}

void readable_names_deinit(struct readable_names *names)
{
	id_table_deinit(&names->spellings);
	free(names->first_use.items);
	free(names->uses.items);
}

const struct readable_use *readable_names_find(const struct readable_names *names,
					       const char *spelling)
{
	uint32_t id = id_table_find_text(&names->spellings, spelling);
	return id == NO_INDEX ? NULL : &names->uses.items[names->first_use.items[id]];
}

const struct readable_use *readable_names_next(const struct readable_names *names,
					       const struct readable_use *use)
{
	return use->next == NO_INDEX ? NULL : &names->uses.items[use->next];
}
