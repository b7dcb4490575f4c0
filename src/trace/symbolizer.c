#include "trace/symbolizer.h"

#include <stdlib.h>

#include "base/path.h"
#include "names/symbol.h"
#include "trace/readable_names.h"
#include "trace/scan.h"

enum {
	SMALLEST_PAGE = 4096,
};

struct symbolizer_object {
	uint32_t module;
	struct binding binding;
};

/* A name as the tool spells it, and the functions that it may stand for. */
struct symbolizer_name {
	const struct binary *binary;
	uint32_t first_candidate, candidate_count;
	bool is_demangled;
	bool addresses_hold;
	bool is_in_chosen_build;
	uint32_t symbol; /* where the address does not decide; NO_INDEX until needed */
};

void symbolizer_deinit(struct symbolizer *symbolizer)
{
	id_table_deinit(&symbolizer->object_ids);
	id_table_deinit(&symbolizer->name_ids);
	free(symbolizer->objects.items);
	free(symbolizer->names.items);
	free(symbolizer->candidates.items);
	free(symbolizer->key.items);
}

static enum of_status add_object(struct symbolizer *symbolizer, uint32_t module,
				 struct of_error *err)
{
	struct symbolizer_object added = {.module = module};
	TRY(reading_bind_module(symbolizer->reading, module, &added.binding, err));
	return ARRAY_PUSH(symbolizer->objects, added, err);
}

enum of_status symbolizer_use_object(struct symbolizer *symbolizer, const char *path,
				     const char *build_id, uint32_t *object, struct of_error *err)
{
	TRY(id_table_add_text(&symbolizer->object_ids, path, object, err));
	if (*object < symbolizer->objects.count)
		return OF_OK;
	uint32_t module;
	TRY(reading_use_module(symbolizer->reading, path, build_id,
			       module_flags_of_profiled_path(path), &module, err));
	return add_object(symbolizer, module, err);
}

static enum of_status find_candidates(struct symbolizer *symbolizer, const struct build *build,
				      const char *name, struct symbolizer_name *found,
				      struct of_error *err)
{
	const struct readable_names *names;
	TRY(catalog_readable_names(symbolizer->reading->catalog, build->binary, &names, err));
	found->is_demangled = !binary_find_name(build->binary, name);
	if (found->is_demangled &&
	    (name_is_mangled(name) || !(build->is_chosen || name_looks_demangled(name))))
		return OF_OK;
	AUTO_FREE use_array uses = {0};
	TRY(key_index_collect(names->index, found->is_demangled ? RULE_DEMANGLED : RULE_NONE, name,
			      &uses, err));
	ARRAY_EACH (use, uses)
		if (use == uses.items || use[-1]->function != use[0]->function)
			TRY(ARRAY_PUSH(symbolizer->candidates, **use, err));
	return OF_OK;
}

static const struct function *candidate_function(const struct symbolizer *symbolizer,
						 const struct symbolizer_name *name, uint32_t i)
{
	uint32_t index = symbolizer->candidates.items[name->first_candidate + i].function;
	return &name->binary->functions.items[index];
}

static bool is_at_address(const struct function *function, const struct reported_code *code)
{
	uint64_t mask = code->place == PLACE_IN_PAGE ? SMALLEST_PAGE - 1 : UINT64_MAX;
	uint64_t distance = (code->address - function->address) & mask;
	return code->has_offset ? distance == (code->offset & mask) : distance < function->size;
}

/* The only candidate that is where the tool saw it, or NULL. */
static const struct function *pick_by_address(const struct symbolizer *symbolizer,
					      const struct symbolizer_name *name,
					      const struct reported_code *code)
{
	const struct function *picked = NULL;
	for (uint32_t i = 0; code->place != PLACE_UNKNOWN && i < name->candidate_count; i++) {
		const struct function *function = candidate_function(symbolizer, name, i);
		if (!is_at_address(function, code))
			continue;
		if (picked)
			return NULL;
		picked = function;
	}
	return picked;
}

/* Takes the first build that has the name at its address, or else the first that has it at all. */
static enum of_status look_up(struct symbolizer *symbolizer, const struct reported_code *code,
			      struct symbolizer_name *best, struct of_error *err)
{
	*best = (struct symbolizer_name){.symbol = NO_INDEX};
	struct build *builds = symbolizer->objects.items[code->object].binding.builds;
	for (struct build *build = builds; build < builds + BUILDS_PER_MODULE; build++) {
		if (!build->binary)
			continue;
		struct symbolizer_name found = {build->binary, symbolizer->candidates.count,
						.symbol = NO_INDEX};
		TRY(find_candidates(symbolizer, build, code->name, &found, err));
		found.candidate_count = symbolizer->candidates.count - found.first_candidate;
		found.is_in_chosen_build = build->is_chosen && !build->has_other_id;
		found.addresses_hold =
			!build->has_other_id && pick_by_address(symbolizer, &found, code);
		if (found.addresses_hold) {
			build->agreed++;
			*best = found;
			break;
		}
		build->disagreed += found.candidate_count == 1 && code->place != PLACE_UNKNOWN;
		if (!best->candidate_count)
			*best = found;
	}
	return OF_OK;
}

static enum of_status add_function(struct symbolizer *symbolizer, uint32_t object,
				   const struct binary *binary, const struct function *function,
				   uint32_t *symbol, struct of_error *err)
{
	if (function->kind == CODE_FRAGMENT)
		function = &binary->functions.items[function->parent];
	return catalog_add_symbol(symbolizer->reading->catalog,
				  symbolizer->objects.items[object].module, function, symbol, err);
}

static enum of_status add_bare_name(struct symbolizer *symbolizer, uint32_t object,
				    const char *name, const char *file, uint32_t *symbol,
				    struct of_error *err)
{
	size_t parent_length = name_parse(name).owner_length;
	symbolizer->key.count = 0;
	TRY(text_append(&symbolizer->key, name, parent_length ? parent_length : strlen(name), err));
	return catalog_add_name(symbolizer->reading->catalog,
				symbolizer->objects.items[object].module, symbolizer->key.items,
				file, symbol, err);
}

static const char *name_of_symbol(const struct symbolizer *symbolizer, uint32_t symbol)
{
	return symbolizer->reading->catalog->symbols.items[symbol].function.name;
}

/* A demangled name has lost what tells overloads apart, so it stands for all of them. */
static enum of_status add_overloads(struct symbolizer *symbolizer, struct symbolizer_name *name,
				    const struct reported_code *code, struct of_error *err)
{
	AUTO_FREE text_array aliases = {0};
	for (uint32_t i = 0; i < name->candidate_count; i++)
		TRY(ARRAY_PUSH(aliases,
			       symbolizer->candidates.items[name->first_candidate + i].name, err));
	ARRAY_SORT(aliases, compare_texts);
	/* A cold part sorts after its function, which stands for it. */
	size_t kept = 0;
	ARRAY_EACH (alias, aliases)
		if (!kept || (!name_parse(*alias).owner_length &&
			      !text_equals(aliases.items[kept - 1], *alias)))
			aliases.items[kept++] = *alias;
	if (kept == 1)
		return add_bare_name(symbolizer, code->object, aliases.items[0], NULL,
				     &name->symbol, err);
	aliases.count = kept;
	TRY(ARRAY_PUSH(aliases, code->name, err));
	ARRAY_SORT(aliases, compare_texts);
	struct function overloads = {.address = NO_ADDRESS,
				     .name = code->name,
				     .aliases = aliases.items,
				     .alias_count = aliases.count};
	TRY(add_function(symbolizer, code->object, NULL, &overloads, &name->symbol, err));
	if (!symbolizer->overloaded_example)
		symbolizer->overloaded_example = name_of_symbol(symbolizer, name->symbol);
	return OF_OK;
}

static enum of_status add_without_address(struct symbolizer *symbolizer,
					  struct symbolizer_name *name,
					  const struct reported_code *code, struct of_error *err)
{
	/*
	 * This joins aliases, and keeps a cold part that has no parent. The number of a clone may
	 * mean another clone in another build.
	 */
	bool is_clone = strchr(code->name, '.') && !name_parse(code->name).owner_length;
	if (name->is_in_chosen_build && name->candidate_count == 1 && !is_clone)
		return add_function(symbolizer, code->object, name->binary,
				    candidate_function(symbolizer, name, 0), &name->symbol, err);
	if (name->candidate_count && name->is_demangled)
		return add_overloads(symbolizer, name, code, err);
	TRY(add_bare_name(symbolizer, code->object, code->name, NULL, &name->symbol, err));
	if (!name->candidate_count && !symbolizer->demangled_example &&
	    name_looks_demangled(code->name))
		symbolizer->demangled_example = name_of_symbol(symbolizer, name->symbol);
	return OF_OK;
}

/* Of several statics, the one from the source file that the tool names; or NULL. */
static const struct function *pick_by_file(const struct symbolizer *symbolizer,
					   const struct symbolizer_name *name, const char *file)
{
	const struct function *picked = NULL;
	for (uint32_t i = 0; file && name->candidate_count > 1 && i < name->candidate_count; i++) {
		const struct function *function = candidate_function(symbolizer, name, i);
		if (!function->file ||
		    !text_equals(path_file_name(function->file), path_file_name(file)))
			continue;
		if (picked)
			return NULL;
		picked = function;
	}
	return picked;
}

static enum of_status find_name(struct symbolizer *symbolizer, const struct reported_code *code,
				struct symbolizer_name **name, struct of_error *err)
{
	text_buffer *key = &symbolizer->key;
	key->count = 0;
	TRY(text_append(key, &code->object, sizeof code->object, err));
	TRY(text_append_string(key, code->name, err));
	uint32_t id;
	TRY(id_table_add(&symbolizer->name_ids, key->items, key->count, &id, err));
	if (id == symbolizer->names.count) {
		struct symbolizer_name added;
		TRY(look_up(symbolizer, code, &added, err));
		TRY(ARRAY_PUSH(symbolizer->names, added, err));
	}
	*name = &symbolizer->names.items[id];
	return OF_OK;
}

/* A call that never returns may be the last instruction, and its return address the next name. */
static const struct function *function_that_ran(const struct binary *binary,
						const struct function *named,
						const struct reported_code *code)
{
	if (!code->is_return_address || !code->has_offset || code->offset != 0)
		return named;
	uint32_t before = binary_find_address(binary, named->address - 1);
	return before == NO_INDEX ? named : &binary->functions.items[before];
}

static enum of_status find_parent(struct symbolizer *symbolizer, struct reported_code fragment,
				  uint32_t *symbol, struct of_error *err)
{
	AUTO_FREE text_buffer name = {0};
	TRY(text_append(&name, fragment.name, name_demangled_parent_length(fragment.name), err));
	struct reported_code parent = {
		.object = fragment.object, .name = name.items, .file = fragment.file};
	return symbolizer_find(symbolizer, &parent, symbol, err);
}

enum of_status symbolizer_find(struct symbolizer *symbolizer, const struct reported_code *code,
			       uint32_t *symbol, struct of_error *err)
{
	struct symbolizer_name *name = NULL;
	TRY(find_name(symbolizer, code, &name, err));
	const struct function *function = NULL;
	if (name->addresses_hold)
		function = name->candidate_count == 1 ? candidate_function(symbolizer, name, 0)
						      : pick_by_address(symbolizer, name, code);
	if (function)
		return add_function(symbolizer, code->object, name->binary,
				    function_that_ran(name->binary, function, code), symbol, err);
	if (name_demangled_parent_length(code->name))
		return find_parent(symbolizer, *code, symbol, err);
	function = pick_by_file(symbolizer, name, code->file);
	if (function)
		return add_bare_name(symbolizer, code->object, function->name, function->file,
				     symbol, err);
	if (name->symbol == NO_INDEX)
		TRY(add_without_address(symbolizer, name, code, err));
	*symbol = name->symbol;
	return OF_OK;
}

enum of_status symbolizer_add_other(struct symbolizer *symbolizer, uint32_t object,
				    const char *name, enum code_kind kind, uint32_t *symbol,
				    struct of_error *err)
{
	struct function other = function_named(&name, kind);
	return catalog_add_symbol(symbolizer->reading->catalog,
				  symbolizer->objects.items[object].module, &other, symbol, err);
}

static const struct build *trusted_build(const struct symbolizer *symbolizer, uint32_t object)
{
	return binding_trusted(&symbolizer->objects.items[object].binding);
}

const struct binary *symbolizer_trusted_binary(const struct symbolizer *symbolizer, uint32_t object)
{
	const struct build *build = trusted_build(symbolizer, object);
	return build ? build->binary : NULL;
}

enum of_status symbolizer_find_address(struct symbolizer *symbolizer, uint32_t object,
				       uint64_t address, uint32_t *symbol, struct of_error *err)
{
	*symbol = NO_INDEX;
	const struct build *build = trusted_build(symbolizer, object);
	uint32_t index = build ? binary_find_address(build->binary, address) : NO_INDEX;
	if (index == NO_INDEX || build->binary->functions.items[index].kind == CODE_LABEL)
		return OF_OK;
	if (!build_is_proven(build))
		symbolizer->unproven_binary = build->binary;
	return add_function(symbolizer, object, build->binary,
			    &build->binary->functions.items[index], symbol, err);
}

enum of_status symbolizer_find_in_any(struct symbolizer *symbolizer,
				      const struct reported_code *code, uint32_t *symbol,
				      struct of_error *err)
{
	*symbol = NO_INDEX;
	for (uint32_t object = 0; object < symbolizer->objects.count; object++) {
		const struct binary *binary = symbolizer_trusted_binary(symbolizer, object);
		if (!binary)
			continue;
		uint64_t address = binary_address_of_offset(binary, code->address);
		uint32_t index = binary_find_address(binary, address);
		const struct function *function =
			index == NO_INDEX ? NULL : &binary->functions.items[index];
		if (function && is_at_address(function, code) &&
		    (strstr(function->name, code->name) || strstr(code->name, function->name)))
			return add_function(symbolizer, object, binary, function, symbol, err);
	}
	return OF_OK;
}

enum of_status symbolizer_add_stored(struct symbolizer *symbolizer, uint32_t module,
				     const struct function *function, uint32_t *symbol,
				     struct of_error *err)
{
	struct catalog *catalog = symbolizer->reading->catalog;
	const struct binary *given = symbolizer->reading->binary;
	if (given && function->kind == CODE_UNKNOWN && function->address != NO_ADDRESS &&
	    module_is_build(&catalog->modules.items[module], given)) {
		TRY(catalog_attach(catalog, module, given, err));
		return catalog_add_address(catalog, module, function->address, symbol, err);
	}
	bool is_bare = function->kind == CODE_FUNCTION && function->address == NO_ADDRESS &&
		       !function->file && function->alias_count == 1;
	if (!given || !is_bare || symbolizer->copies_stored_names)
		return catalog_add_symbol(catalog, module, function, symbol, err);
	struct reported_code code = {.name = function->name};
	TRY(id_table_add(&symbolizer->object_ids, &module, sizeof module, &code.object, err));
	if (code.object == symbolizer->objects.count)
		TRY(add_object(symbolizer, module, err));
	return symbolizer_find(symbolizer, &code, symbol, err);
}

static bool was_proven_later(const struct symbolizer *symbolizer, const struct binary *binary)
{
	ARRAY_EACH (object, symbolizer->objects)
		if (object->binding.builds->binary == binary &&
		    build_is_proven(object->binding.builds))
			return true;
	return false;
}

void symbolizer_report(const struct symbolizer *symbolizer)
{
	const struct warnings *warnings = symbolizer->reading->warnings;
	const char *source = symbolizer->reading->source;
	if (symbolizer->demangled_example && !symbolizer->reading->binary)
		warnings_add(
			warnings,
			"%s: names such as '%.80s' are demangled, and a linker does not know "
			"them; give the binary with -b, or have the profiler keep names mangled",
			source, symbolizer->demangled_example);
	if (symbolizer->overloaded_example)
		warnings_add(warnings,
			     "%s: demangled names such as '%.80s' fit several functions, and are "
			     "taken for all of them; have the profiler keep names mangled",
			     source, symbolizer->overloaded_example);
	if (symbolizer->unproven_binary &&
	    !was_proven_later(symbolizer, symbolizer->unproven_binary))
		warnings_add(warnings,
			     "%s: addresses without names were looked up in %s, though nothing in "
			     "the profile shows that it is the same build",
			     source, symbolizer->unproven_binary->path);
}
