#include "profile/trace_binary.h"

#include "binary/builder.h"
#include "names/symbol.h"

static bool is_machine_code(const struct function *function)
{
	return function->kind == CODE_FUNCTION || function->kind == CODE_LABEL;
}

static int by_address(const void *left, const void *right)
{
	const struct function *a = left, *b = right;
	return a->address != b->address ? COMPARE(a->address, b->address)
					: strcmp(a->name, b->name);
}

/* Adds @function's names, and tells whether all of them were new. */
static enum of_status add_names(struct id_table *names, const struct function *function,
				bool *all_new, struct of_error *err)
{
	uint32_t before = names->count, id;
	for (uint32_t i = 0; i < function->alias_count; i++)
		TRY(id_table_add_text(names, function->aliases[i], &id, err));
	*all_new = names->count - before == function->alias_count;
	return OF_OK;
}

enum of_status binary_from_traces(const struct profile *profile, const bool *chosen, uint32_t base,
				  struct binary **out, struct of_error *err)
{
	const struct catalog *catalog = &profile->catalog;
	AUTO(binary) struct binary *binary = NULL;
	TRY(binary_create(catalog->modules.items[base].path, &binary, err));
	binary->build_id = catalog->modules.items[base].build_id;

	SCOPED(id_table) struct id_table names = {.borrows_keys = true};
	bool all_new;
	ARRAY_EACH (symbol, catalog->symbols) {
		if (symbol->module != base || !is_machine_code(&symbol->function) ||
		    symbol->function.address == NO_ADDRESS)
			continue;
		TRY(add_names(&names, &symbol->function, &all_new, err));
		TRY(ARRAY_PUSH(binary->functions, symbol->function, err));
	}
	ARRAY_SORT(binary->functions, by_address);

	uint64_t end = 0;
	ARRAY_EACH (function, binary->functions)
		if (function->address + function->size >= end)
			end = function->address + function->size + 1;
	ARRAY_EACH (symbol, catalog->symbols) {
		if (!chosen[symbol->module] || !is_machine_code(&symbol->function))
			continue;
		TRY(add_names(&names, &symbol->function, &all_new, err));
		if (!all_new)
			continue;
		struct function function = symbol->function;
		function.address = end;
		end += function.size + 1;
		TRY(ARRAY_PUSH(binary->functions, function, err));
	}
	ARRAY_EACH (function, binary->functions)
		binary->has_late_code |= name_is_outlined(function->name);
	TRY(binary_index(binary, err));
	*out = TAKE(binary);
	return OF_OK;
}
