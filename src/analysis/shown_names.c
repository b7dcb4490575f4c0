#include "analysis/shown_names.h"

#include <stdlib.h>

#include "names/demangle.h"

enum of_status shown_name(struct shown_names *names, uint32_t symbol, const char **name,
			  struct of_error *err)
{
	TRY(ARRAY_EXTEND(names->by_symbol, (size_t)symbol + 1, err));
	const char **known = &names->by_symbol.items[symbol];
	if (!*known) {
		const char *plain = names->catalog->symbols.items[symbol].function.name;
		const char *readable = names->demangles ? demangle(plain, &names->scratch) : plain;
		if (readable == plain)
			*known = plain;
		else
			TRY(arena_string(&names->arena, readable, known, err));
	}
	*name = *known;
	return OF_OK;
}

void shown_names_deinit(struct shown_names *names)
{
	free(names->by_symbol.items);
	free(names->scratch.items);
	arena_deinit(&names->arena);
}
