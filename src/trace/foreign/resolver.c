#include "trace/foreign/resolver.h"

#include <stdlib.h>

#include "base/path.h"
#include "binary/elf_file.h"
#include "names/symbol.h"
#include "trace/readable_names.h"
#include "trace/scan.h"

enum {
	SMALLEST_PAGE = 4096,
	BUILDS_PER_OBJECT = 2, /* the user's binary, and the file at the logged path */
};

/* A binary that may be the object. */
struct build {
	const struct binary *binary;
	bool is_named; /* by the user or by the trace, for this object */
	bool has_same_id, has_other_id;
	size_t agreed, disagreed; /* names that were, or were not, at their address in it */
};

struct resolver_object {
	uint32_t module;
	struct build builds[BUILDS_PER_OBJECT];
};

struct resolver_candidate {
	const char *name;
	uint32_t function;
};

/* A name as the tool spells it, and the functions that it may stand for. */
struct resolver_name {
	const struct binary *binary;
	uint32_t first_candidate, candidate_count;
	bool addresses_hold;
	bool is_in_chosen_build;
	uint32_t symbol; /* where the address does not decide; NO_INDEX until needed */
};

void resolver_deinit(struct resolver *resolver)
{
	id_table_deinit(&resolver->object_ids);
	id_table_deinit(&resolver->name_ids);
	free(resolver->objects.items);
	free(resolver->names.items);
	free(resolver->candidates.items);
	free(resolver->key.items);
}

static unsigned flags_of(const char *path)
{
	const char *file_name = path_file_name(path);
	if (text_equals(path, UNNAMED_OBJECT))
		return MODULE_UNNAMED;
	if (text_equals(path, UNNAMED_KERNEL))
		return MODULE_UNNAMED | MODULE_KERNEL;
	if (text_equals(path, PERF_KERNEL) || text_after(file_name, "vmlinux") ||
	    text_ends_with(file_name, ".ko") || strstr(file_name, ".ko."))
		return MODULE_KERNEL;
	/* The last is valgrind's own, and no part of the program. */
	if (*path == '[' || text_equals(path, "???") || text_ends_with(file_name, ".map") ||
	    text_after(file_name, "vgpreload_"))
		return MODULE_NO_FILE;
	return module_flags_of_path(path);
}

static struct build describe_build(const struct binary *binary, const char *build_id, bool is_named)
{
	bool comparable = binary && build_id && binary->build_id;
	bool same = comparable && text_equals(binary->build_id, build_id);
	return (struct build){binary, is_named || same, same, comparable && !same, 0, 0};
}

static enum of_status find_builds(struct resolver *resolver, struct resolver_object *object,
				  struct of_error *err)
{
	const struct trace_request *request = resolver->reading->request;
	struct module module = resolver->reading->catalog->modules.items[object->module];
	const struct binary *given = request->binary, *logged = NULL;
	if (!(module.flags & (MODULE_UNNAMED | MODULE_NO_FILE)))
		TRY(reading_try_module(resolver->reading, module.path, &logged, err));
	if (logged && logged->build_id && !module.build_id)
		TRY(catalog_join_copies(resolver->reading->catalog, object->module,
					logged->build_id, err));
	bool is_named =
		module.flags & MODULE_UNNAMED ||
		(given && text_equals(path_file_name(given->path), path_file_name(module.path))) ||
		(request->module_pattern && path_matches(request->module_pattern, module.path));
	struct build user = describe_build(given, module.build_id, is_named);
	object->builds[!user.is_named] = user;
	object->builds[user.is_named] = describe_build(logged, module.build_id, true);
	return OF_OK;
}

static enum of_status add_object(struct resolver *resolver, uint32_t module, struct of_error *err)
{
	struct resolver_object added = {.module = module};
	TRY(find_builds(resolver, &added, err));
	return ARRAY_PUSH(resolver->objects, added, err);
}

enum of_status resolver_use_object(struct resolver *resolver, const char *path,
				   const char *build_id, uint32_t *object, struct of_error *err)
{
	TRY(id_table_add_text(&resolver->object_ids, path, object, err));
	if (*object < resolver->objects.count)
		return OF_OK;
	uint32_t module;
	TRY(reading_use_module(resolver->reading, path, build_id, flags_of(path), &module, err));
	return add_object(resolver, module, err);
}

static bool looks_demangled(const char *name)
{
	return strstr(name, "::") || strchr(name, '<') || text_ends_with(name, ")");
}

static enum of_status add_candidate(struct resolver *resolver, const char *name, uint32_t function,
				    struct of_error *err)
{
	return ARRAY_PUSH(resolver->candidates, ((struct resolver_candidate){name, function}), err);
}

/* Whether the user gave this binary for this object. */
static bool is_chosen(const struct resolver *resolver, const struct build *build)
{
	return build->is_named && build->binary &&
	       build->binary == resolver->reading->request->binary;
}

static enum of_status gather_candidates(struct resolver *resolver, const struct build *build,
					const char *name, struct of_error *err)
{
	const struct name_use *use = binary_find_name(build->binary, name);
	bool is_exact = use != NULL;
	for (; use; use = binary_next_use(build->binary, use))
		TRY(add_candidate(resolver, NULL, use->function, err));
	if (is_exact || text_after(name, "_Z") ||
	    !(is_chosen(resolver, build) || looks_demangled(name)))
		return OF_OK;
	const struct readable_names *names;
	TRY(catalog_readable_names(resolver->reading->catalog, build->binary, &names, err));
	for (const struct readable_use *readable = readable_names_find(names, name); readable;
	     readable = readable_names_next(names, readable))
		TRY(add_candidate(resolver, readable->symbol, readable->function, err));
	return OF_OK;
}

static const struct function *candidate_function(const struct resolver *resolver,
						 const struct resolver_name *name, uint32_t i)
{
	uint32_t index = resolver->candidates.items[name->first_candidate + i].function;
	return &name->binary->functions.items[index];
}

static bool is_at_address(const struct function *function, const struct mention *mention)
{
	uint64_t mask = mention->place == PLACE_IN_PAGE ? SMALLEST_PAGE - 1 : UINT64_MAX;
	uint64_t distance = (mention->address - function->address) & mask;
	return mention->has_offset ? distance == (mention->offset & mask)
				   : distance < function->size;
}

/* The only candidate that is where the tool saw it, or NULL. */
static const struct function *pick_by_address(const struct resolver *resolver,
					      const struct resolver_name *name,
					      const struct mention *mention)
{
	const struct function *picked = NULL;
	for (uint32_t i = 0; mention->place != PLACE_UNKNOWN && i < name->candidate_count; i++) {
		const struct function *function = candidate_function(resolver, name, i);
		if (!is_at_address(function, mention))
			continue;
		if (picked)
			return NULL;
		picked = function;
	}
	return picked;
}

/* Takes the first build that has the name at its address, or else the first that has it at all. */
static enum of_status look_up(struct resolver *resolver, const struct mention *mention,
			      struct resolver_name *best, struct of_error *err)
{
	*best = (struct resolver_name){.symbol = NO_INDEX};
	struct build *builds = resolver->objects.items[mention->object].builds;
	for (struct build *build = builds; build < builds + BUILDS_PER_OBJECT; build++) {
		if (!build->binary)
			continue;
		struct resolver_name found = {build->binary, resolver->candidates.count,
					      .symbol = NO_INDEX};
		TRY(gather_candidates(resolver, build, mention->name, err));
		found.candidate_count = resolver->candidates.count - found.first_candidate;
		found.is_in_chosen_build = is_chosen(resolver, build) && !build->has_other_id;
		found.addresses_hold =
			!build->has_other_id && pick_by_address(resolver, &found, mention);
		if (found.addresses_hold) {
			build->agreed++;
			*best = found;
			break;
		}
		build->disagreed += found.candidate_count == 1 && mention->place != PLACE_UNKNOWN;
		if (!best->candidate_count)
			*best = found;
	}
	return OF_OK;
}

static enum of_status add_function(struct resolver *resolver, uint32_t object,
				   const struct binary *binary, const struct function *function,
				   uint32_t *symbol, struct of_error *err)
{
	if (function->kind == CODE_FRAGMENT)
		function = &binary->functions.items[function->parent];
	return catalog_add_symbol(resolver->reading->catalog,
				  resolver->objects.items[object].module, function, symbol, err);
}

static enum of_status add_bare_name(struct resolver *resolver, uint32_t object, const char *name,
				    const char *file, uint32_t *symbol, struct of_error *err)
{
	size_t parent_length = name_parent_length(name);
	resolver->key.count = 0;
	TRY(text_append(&resolver->key, name, parent_length ? parent_length : strlen(name), err));
	return catalog_add_name(resolver->reading->catalog, resolver->objects.items[object].module,
				resolver->key.items, file, symbol, err);
}

static const char *name_of_symbol(const struct resolver *resolver, uint32_t symbol)
{
	return resolver->reading->catalog->symbols.items[symbol].function.name;
}

/* A demangled name has lost what tells overloads apart, so it stands for all of them. */
static enum of_status add_overloads(struct resolver *resolver, struct resolver_name *name,
				    const struct mention *mention, struct of_error *err)
{
	AUTO_FREE text_array aliases = {0};
	for (uint32_t i = 0; i < name->candidate_count; i++)
		TRY(ARRAY_PUSH(aliases, resolver->candidates.items[name->first_candidate + i].name,
			       err));
	ARRAY_SORT(aliases, compare_texts);
	/* A cold part sorts after its function, which stands for it. */
	size_t kept = 0;
	ARRAY_EACH (alias, aliases)
		if (!kept ||
		    (!name_parent_length(*alias) && !text_equals(aliases.items[kept - 1], *alias)))
			aliases.items[kept++] = *alias;
	if (kept == 1)
		return add_bare_name(resolver, mention->object, aliases.items[0], NULL,
				     &name->symbol, err);
	aliases.count = kept;
	TRY(ARRAY_PUSH(aliases, mention->name, err));
	ARRAY_SORT(aliases, compare_texts);
	struct function overloads = {.address = NO_ADDRESS,
				     .name = mention->name,
				     .aliases = aliases.items,
				     .alias_count = aliases.count};
	TRY(add_function(resolver, mention->object, NULL, &overloads, &name->symbol, err));
	if (!resolver->overloaded_example)
		resolver->overloaded_example = name_of_symbol(resolver, name->symbol);
	return OF_OK;
}

static enum of_status add_without_address(struct resolver *resolver, struct resolver_name *name,
					  const struct mention *mention, struct of_error *err)
{
	/*
	 * This joins aliases, and keeps a cold part that has no parent. The number of a clone may
	 * mean another clone in another build.
	 */
	bool is_clone = strchr(mention->name, '.') && !name_parent_length(mention->name);
	if (name->is_in_chosen_build && name->candidate_count == 1 && !is_clone)
		return add_function(resolver, mention->object, name->binary,
				    candidate_function(resolver, name, 0), &name->symbol, err);
	if (name->candidate_count && resolver->candidates.items[name->first_candidate].name)
		return add_overloads(resolver, name, mention, err);
	TRY(add_bare_name(resolver, mention->object, mention->name, NULL, &name->symbol, err));
	if (!name->candidate_count && !resolver->demangled_example &&
	    looks_demangled(mention->name))
		resolver->demangled_example = name_of_symbol(resolver, name->symbol);
	return OF_OK;
}

/* Of several statics, the one from the source file that the tool names; or NULL. */
static const struct function *pick_by_file(const struct resolver *resolver,
					   const struct resolver_name *name, const char *file)
{
	const struct function *picked = NULL;
	for (uint32_t i = 0; file && name->candidate_count > 1 && i < name->candidate_count; i++) {
		const struct function *function = candidate_function(resolver, name, i);
		if (!function->file ||
		    !text_equals(path_file_name(function->file), path_file_name(file)))
			continue;
		if (picked)
			return NULL;
		picked = function;
	}
	return picked;
}

static enum of_status find_name(struct resolver *resolver, const struct mention *mention,
				struct resolver_name **name, struct of_error *err)
{
	text_buffer *key = &resolver->key;
	key->count = 0;
	TRY(text_append(key, &mention->object, sizeof mention->object, err));
	TRY(text_append_string(key, mention->name, err));
	uint32_t id;
	TRY(id_table_add(&resolver->name_ids, key->items, key->count, &id, err));
	if (id == resolver->names.count) {
		struct resolver_name added;
		TRY(look_up(resolver, mention, &added, err));
		TRY(ARRAY_PUSH(resolver->names, added, err));
	}
	*name = &resolver->names.items[id];
	return OF_OK;
}

/* A call that never returns may be the last instruction, and its return address the next name. */
static const struct function *function_that_ran(const struct binary *binary,
						const struct function *named,
						const struct mention *mention)
{
	if (!mention->is_return_address || !mention->has_offset || mention->offset != 0)
		return named;
	uint32_t before = binary_find_address(binary, named->address - 1);
	return before == NO_INDEX ? named : &binary->functions.items[before];
}

static enum of_status find_parent(struct resolver *resolver, struct mention fragment,
				  uint32_t *symbol, struct of_error *err)
{
	AUTO_FREE text_buffer name = {0};
	TRY(text_append(&name, fragment.name, name_demangled_parent_length(fragment.name), err));
	struct mention parent = {
		.object = fragment.object, .name = name.items, .file = fragment.file};
	return resolver_find(resolver, &parent, symbol, err);
}

enum of_status resolver_find(struct resolver *resolver, const struct mention *mention,
			     uint32_t *symbol, struct of_error *err)
{
	struct resolver_name *name = NULL;
	TRY(find_name(resolver, mention, &name, err));
	const struct function *function = NULL;
	if (name->addresses_hold)
		function = name->candidate_count == 1 ? candidate_function(resolver, name, 0)
						      : pick_by_address(resolver, name, mention);
	if (function)
		return add_function(resolver, mention->object, name->binary,
				    function_that_ran(name->binary, function, mention), symbol,
				    err);
	if (name_demangled_parent_length(mention->name))
		return find_parent(resolver, *mention, symbol, err);
	function = pick_by_file(resolver, name, mention->file);
	if (function)
		return add_bare_name(resolver, mention->object, function->name, function->file,
				     symbol, err);
	if (name->symbol == NO_INDEX)
		TRY(add_without_address(resolver, name, mention, err));
	*symbol = name->symbol;
	return OF_OK;
}

enum of_status resolver_add_other(struct resolver *resolver, uint32_t object, const char *name,
				  enum code_kind kind, uint32_t *symbol, struct of_error *err)
{
	struct function other = function_named(&name, kind);
	return catalog_add_symbol(resolver->reading->catalog,
				  resolver->objects.items[object].module, &other, symbol, err);
}

static bool is_proven(const struct build *build)
{
	return build->has_same_id || (build->is_named && build->agreed && !build->disagreed);
}

/* A file with symbols of its own cannot be the one in which the profiler found none. */
static bool is_stripped_file(const struct build *build)
{
	return build->is_named && build->binary && build->binary->debug_elf &&
	       !elf_file_has_symbols(build->binary->elf);
}

static const struct build *trusted_build(const struct resolver *resolver, uint32_t object)
{
	const struct build *builds = resolver->objects.items[object].builds;
	for (size_t i = 0; i < BUILDS_PER_OBJECT; i++)
		if (is_proven(&builds[i]))
			return &builds[i];
	/* The traced file was stripped, and the user or a debug file supplies its symbols. */
	for (const struct build *build = builds; build < builds + BUILDS_PER_OBJECT; build++)
		if (((build == builds && is_chosen(resolver, build)) || is_stripped_file(build)) &&
		    !build->has_other_id && !build->disagreed)
			return build;
	return NULL;
}

const struct binary *resolver_trusted_binary(const struct resolver *resolver, uint32_t object)
{
	const struct build *build = trusted_build(resolver, object);
	return build ? build->binary : NULL;
}

enum of_status resolver_find_address(struct resolver *resolver, uint32_t object, uint64_t address,
				     uint32_t *symbol, struct of_error *err)
{
	*symbol = NO_INDEX;
	const struct build *build = trusted_build(resolver, object);
	uint32_t index = build ? binary_find_address(build->binary, address) : NO_INDEX;
	if (index == NO_INDEX || build->binary->functions.items[index].kind == CODE_LABEL)
		return OF_OK;
	if (!is_proven(build))
		resolver->unproven_binary = build->binary;
	return add_function(resolver, object, build->binary, &build->binary->functions.items[index],
			    symbol, err);
}

enum of_status resolver_find_in_any(struct resolver *resolver, const struct mention *mention,
				    uint32_t *symbol, struct of_error *err)
{
	*symbol = NO_INDEX;
	for (uint32_t object = 0; object < resolver->objects.count; object++) {
		const struct binary *binary = resolver_trusted_binary(resolver, object);
		if (!binary)
			continue;
		uint64_t address = binary_address_of_offset(binary, mention->address);
		uint32_t index = binary_find_address(binary, address);
		const struct function *function =
			index == NO_INDEX ? NULL : &binary->functions.items[index];
		if (function && is_at_address(function, mention) &&
		    (strstr(function->name, mention->name) ||
		     strstr(mention->name, function->name)))
			return add_function(resolver, object, binary, function, symbol, err);
	}
	return OF_OK;
}

enum of_status resolver_add_stored(struct resolver *resolver, uint32_t module,
				   const struct function *function, uint32_t *symbol,
				   struct of_error *err)
{
	const struct trace_request *request = resolver->reading->request;
	struct catalog *catalog = resolver->reading->catalog;
	const struct binary *given = request->binary;
	if (given && function->kind == CODE_UNKNOWN && function->address != NO_ADDRESS &&
	    module_is_build(&catalog->modules.items[module], given)) {
		TRY(catalog_attach(catalog, module, given, err));
		return catalog_add_address(catalog, module, function->address, symbol, err);
	}
	bool is_bare = function->kind == CODE_FUNCTION && function->address == NO_ADDRESS &&
		       !function->file && function->alias_count == 1;
	if (!given || !is_bare || request->copies_native_names)
		return catalog_add_symbol(catalog, module, function, symbol, err);
	struct mention mention = {.name = function->name};
	TRY(id_table_add(&resolver->object_ids, &module, sizeof module, &mention.object, err));
	if (mention.object == resolver->objects.count)
		TRY(add_object(resolver, module, err));
	return resolver_find(resolver, &mention, symbol, err);
}

static bool was_proven_later(const struct resolver *resolver, const struct binary *binary)
{
	ARRAY_EACH (object, resolver->objects)
		if (object->builds->binary == binary && is_proven(object->builds))
			return true;
	return false;
}

void resolver_report(const struct resolver *resolver)
{
	const struct trace_request *request = resolver->reading->request;
	const char *source = resolver->reading->source;
	if (resolver->demangled_example && !request->binary)
		warnings_add(
			request->warnings,
			"%s: names such as '%.80s' are demangled, and a linker does not know "
			"them; give the binary with -b, or have the profiler keep names mangled",
			source, resolver->demangled_example);
	if (resolver->overloaded_example)
		warnings_add(request->warnings,
			     "%s: demangled names such as '%.80s' fit several functions, and are "
			     "taken for all of them; have the profiler keep names mangled",
			     source, resolver->overloaded_example);
	if (resolver->unproven_binary && !was_proven_later(resolver, resolver->unproven_binary))
		warnings_add(request->warnings,
			     "%s: addresses without names were looked up in %s, though nothing in "
			     "the profile shows that it is the same build",
			     source, resolver->unproven_binary->path);
}
