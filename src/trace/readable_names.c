#include "trace/readable_names.h"

#include <stdlib.h>

#include "names/demangle.h"
#include "names/short_forms.h"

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
	char *name = buffer->items;
	if (!strchr(name, '('))
		return OF_OK;
	spelling_drop_return_type(name);
	spelling_drop_parameters(name);
	TRY(add(names, name, use, err));
	spelling_drop_template_arguments(name);
	return add(names, name, use, err);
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
