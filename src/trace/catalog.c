#include "trace/catalog.h"

#include <inttypes.h>
#include <stdlib.h>

#include "trace/readable_names.h"

void catalog_deinit(struct catalog *catalog)
{
	ARRAY_EACH (names, catalog->readable_names)
		if (*names)
			readable_names_deinit(*names);
	free(catalog->readable_names.items);
	id_table_deinit(&catalog->readable_ids);
	binder_deinit(&catalog->binder);
	free(catalog->modules.items);
	free(catalog->symbols.items);
	free(catalog->key.items);
	id_table_deinit(&catalog->module_ids);
	id_table_deinit(&catalog->build_ids);
	free(catalog->module_by_build.items);
	id_table_deinit(&catalog->symbol_ids);
	arena_deinit(&catalog->arena);
}

static enum of_status append_to_key(struct catalog *catalog, const char *text, struct of_error *err)
{
	return text_append(&catalog->key, text ? text : "", text ? strlen(text) + 1 : 1, err);
}

enum of_status catalog_join_copies(struct catalog *catalog, uint32_t module, const char *build_id,
				   struct of_error *err)
{
	uint32_t build;
	TRY(id_table_add_text(&catalog->build_ids, build_id, &build, err));
	if (build == catalog->module_by_build.count)
		TRY(ARRAY_PUSH(catalog->module_by_build, module, err));
	catalog->modules.items[module].first_copy = catalog->module_by_build.items[build];
	return OF_OK;
}

enum of_status catalog_add_module(struct catalog *catalog, const char *path, const char *build_id,
				  unsigned flags, uint32_t *module, struct of_error *err)
{
	text_buffer *key = &catalog->key;
	key->count = 0;
	TRY(append_to_key(catalog, path, err));
	TRY(append_to_key(catalog, build_id, err));
	*module = id_table_find(&catalog->module_ids, key->items, key->count);
	if (*module != NO_INDEX)
		return OF_OK;
	struct module added = {.flags = flags, .first_copy = catalog->modules.count};
	TRY(arena_string(&catalog->arena, path, &added.path, err));
	TRY(arena_string(&catalog->arena, build_id, &added.build_id, err));
	TRY(ARRAY_PUSH(catalog->modules, added, err));
	TRY(id_table_add(&catalog->module_ids, key->items, key->count, module, err));
	return build_id ? catalog_join_copies(catalog, *module, build_id, err) : OF_OK;
}

static enum of_status copy_function(struct arena *arena, const struct function *from,
				    struct function *to, struct of_error *err)
{
	*to = *from;
	to->name = NULL;
	to->parent = NO_INDEX;
	const char **aliases;
	TRY(ARENA_ALLOCATE(arena, aliases, from->alias_count, err));
	to->aliases = aliases;
	for (uint32_t i = 0; i < from->alias_count; i++) {
		TRY(arena_string(arena, from->aliases[i], &aliases[i], err));
		if (text_equals(from->aliases[i], from->name))
			to->name = aliases[i];
	}
	if (!to->name)
		TRY(arena_string(arena, from->name, &to->name, err));
	return arena_string(arena, from->file, &to->file, err);
}

static enum of_status look_up_symbol(struct catalog *catalog, uint32_t module,
				     const struct function *function, uint32_t *symbol,
				     struct of_error *err)
{
	/* The name is in the key because two builds without a build id look like one module. */
	text_buffer *key = &catalog->key;
	uint64_t place[] = {module, function->address};
	key->count = 0;
	TRY(text_append(key, place, sizeof place, err));
	TRY(append_to_key(catalog, function->name, err));
	if (function->address == NO_ADDRESS)
		TRY(append_to_key(catalog, function->file, err));
	*symbol = id_table_find(&catalog->symbol_ids, key->items, key->count);
	if (*symbol != NO_INDEX)
		return OF_OK;
	struct symbol added = {.module = module, .first_copy = catalog->symbols.count};
	TRY(copy_function(&catalog->arena, function, &added.function, err));
	TRY(ARRAY_PUSH(catalog->symbols, added, err));
	TRY(id_table_add(&catalog->symbol_ids, key->items, key->count, symbol, err));
	uint32_t first_module = catalog->modules.items[module].first_copy, first_copy;
	if (first_module == module)
		return OF_OK;
	TRY(look_up_symbol(catalog, first_module, &added.function, &first_copy, err));
	catalog->symbols.items[*symbol].first_copy = first_copy;
	return OF_OK;
}

static bool is_symbol(const struct catalog *catalog, uint32_t index, uint32_t module,
		      const struct function *function)
{
	if (index >= catalog->symbols.count)
		return false;
	const struct symbol *symbol = &catalog->symbols.items[index];
	return symbol->module == module && symbol->function.address == function->address &&
	       text_equals(symbol->function.name, function->name) &&
	       (function->address != NO_ADDRESS ||
		text_equals(symbol->function.file, function->file));
}

/* Runs of one program mostly meet its functions in the same sequence, which saves the hashing. */
enum of_status catalog_add_symbol(struct catalog *catalog, uint32_t module,
				  const struct function *function, uint32_t *symbol,
				  struct of_error *err)
{
	uint32_t latest = catalog->latest_symbol;
	if (is_symbol(catalog, latest + 1, module, function)) {
		*symbol = latest + 1;
	} else {
		*symbol = catalog->symbols.count ? catalog->symbols.items[latest].follower : 0;
		if (!is_symbol(catalog, *symbol, module, function))
			TRY(look_up_symbol(catalog, module, function, symbol, err));
		catalog->symbols.items[latest].follower = *symbol;
	}
	catalog->latest_symbol = *symbol;
	return OF_OK;
}

enum of_status catalog_add_name(struct catalog *catalog, uint32_t module, const char *name,
				const char *file, uint32_t *symbol, struct of_error *err)
{
	struct function function = function_named(&name, CODE_FUNCTION);
	function.file = file;
	return catalog_add_symbol(catalog, module, &function, symbol, err);
}

enum of_status catalog_add_address(struct catalog *catalog, uint32_t module, uint64_t address,
				   uint32_t *symbol, struct of_error *err)
{
	const struct module *owner = &catalog->modules.items[module];
	uint32_t index = owner->binary ? binary_find_address(owner->binary, address) : NO_INDEX;
	if (index != NO_INDEX) {
		const struct function *functions = owner->binary->functions.items;
		uint32_t *cached = &owner->symbol_by_function[index];
		if (*cached == NO_INDEX) {
			index = functions[index].kind == CODE_FRAGMENT ? functions[index].parent
								       : index;
			TRY(catalog_add_symbol(catalog, module, &functions[index], cached, err));
		}
		*symbol = *cached;
		return OF_OK;
	}
	char digits[sizeof "0x" + 16];
	snprintf(digits, sizeof digits, "0x%" PRIx64, address);
	const char *name = digits;
	struct function unknown = function_named(&name, CODE_UNKNOWN);
	unknown.address = address;
	return catalog_add_symbol(catalog, module, &unknown, symbol, err);
}

enum of_status catalog_attach(struct catalog *catalog, uint32_t module, const struct binary *binary,
			      struct of_error *err)
{
	struct module *target = &catalog->modules.items[module];
	if (target->binary == binary)
		return OF_OK;
	uint32_t *cache;
	TRY(ARENA_ALLOCATE(&catalog->arena, cache, binary->functions.count, err));
	memset(cache, 0xff, binary->functions.count * sizeof *cache);
	target->binary = binary;
	target->symbol_by_function = cache;
	return OF_OK;
}

enum of_status catalog_readable_names(struct catalog *catalog, const struct binary *binary,
				      const struct readable_names **out, struct of_error *err)
{
	uint32_t id;
	TRY(id_table_add(&catalog->readable_ids, &binary, sizeof binary, &id, err));
	TRY(ARRAY_EXTEND(catalog->readable_names, (size_t)id + 1, err));
	struct readable_names **names = &catalog->readable_names.items[id];
	if (!*names) {
		TRY(ARENA_ALLOCATE(&catalog->arena, *names, 1, err));
		TRY(readable_names_init(*names, binary, err));
	}
	*out = *names;
	return OF_OK;
}
