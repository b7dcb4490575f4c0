#include "jobs/product/traced.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "order/order_dir.h"
#include "profile/module_groups.h"
#include "profile/module_pick.h"

/* A plain path that a module ran under. */
struct place {
	const char *path;
	uint32_t traced;
};

typedef ARRAY(struct place) place_array;

static bool is_file_that_ran(const struct profile *profile, size_t module)
{
	unsigned no_file = MODULE_UNNAMED | MODULE_NO_FILE | MODULE_KERNEL;
	return profile->module_uses.items[module].has_named_calls &&
	       !(profile->catalog.modules.items[module].flags & no_file);
}

static uint32_t find_place(const place_array *places, const char *path)
{
	ARRAY_EACH (place, *places)
		if (text_equals(place->path, path))
			return place->traced;
	return NO_INDEX;
}

/* Files with one plain path, such as libtool's app and lt-app, have one order and so are one. */
static enum of_status add_group(struct traced_modules *traced, const struct module_groups *groups,
				place_array *places, struct of_error *err)
{
	const struct catalog *catalog = &groups->profile->catalog;
	AUTO_FREE text_array paths = {0};
	struct traced_module added = {0};
	uint32_t index = NO_INDEX;
	for (size_t i = 0; i < catalog->modules.count; i++) {
		if (!groups->chosen[i] || !is_file_that_ran(groups->profile, i))
			continue;
		const char *path;
		TRY(order_dir_plain_path(catalog->modules.items[i].path, &traced->arena, &path,
					 err));
		TRY(ARRAY_PUSH(paths, path, err));
		added.module = added.module ? added.module : &catalog->modules.items[i];
		index = index == NO_INDEX ? find_place(places, path) : index;
	}
	if (!added.module) {
		const struct module *first =
			&catalog->modules.items[modules_leader(groups->profile, groups->chosen)];
		return groups->ran && !(first->flags & MODULE_KERNEL)
			       ? ARRAY_PUSH(traced->nameless, first->path, err)
			       : OF_OK;
	}
	if (index == NO_INDEX) {
		index = traced->list.count;
		TRY(ARENA_ALLOCATE(&traced->arena, added.chosen, catalog->modules.count, err));
		TRY(ARRAY_PUSH(traced->list, added, err));
	}
	for (size_t i = 0; i < catalog->modules.count; i++)
		traced->list.items[index].chosen[i] |= groups->chosen[i];
	ARRAY_EACH (path, paths)
		if (find_place(places, *path) == NO_INDEX)
			TRY(ARRAY_PUSH(*places, ((struct place){*path, index}), err));
	return OF_OK;
}

static bool has_tail(const char *path, const char *tail)
{
	size_t start = strlen(path) - strlen(tail);
	return text_ends_with(path, tail) && (start == 0 || path[start - 1] == '/');
}

static const struct place *find_rival(const place_array *places, const struct place *place,
				      const char *tail)
{
	ARRAY_EACH (other, *places)
		if (other->traced != place->traced && has_tail(other->path, tail))
			return other;
	return NULL;
}

/* Where @place parts from the others of its name. What they share is the build's own directory. */
static const char *own_part(const place_array *places, const struct place *place)
{
	const char *name = path_file_name(place->path), *part = name;
	ARRAY_EACH (other, *places) {
		if (other->traced == place->traced || !has_tail(other->path, name))
			continue;
		while (part > place->path &&
		       strncmp(place->path, other->path, part - place->path) != 0)
			do
				part--;
			while (part > place->path && part[-1] != '/');
	}
	return part + strspn(part, "/");
}

/* The shortest end of the path that no other file has. */
static const char *choose_name(const place_array *places, const struct place *place)
{
	const char *limit = own_part(places, place), *tail = path_file_name(place->path);
	while (tail > limit && find_rival(places, place, tail))
		do
			tail--;
		while (tail > limit && tail[-1] != '/');
	return tail;
}

/* The paths are a trace's word, and must not lead a file out of its directory. */
static bool is_safe(const char *name)
{
	return *name && !text_ends_with(name, "/") && !text_after(name, "../") &&
	       !text_after(name, "./") && !strstr(name, "/../") && !strstr(name, "/./");
}

static enum of_status name_place(struct traced_modules *traced, const place_array *places,
				 const struct place *place, struct id_table *taken,
				 const struct warnings *warnings, struct of_error *err)
{
	struct traced_module *module = &traced->list.items[place->traced];
	const char *name = choose_name(places, place);
	ARRAY_EACH (known, module->names)
		if (text_equals(*known, name))
			return OF_OK;
	uint32_t count = taken->count, id;
	TRY(id_table_add_text(taken, name, &id, err));
	if (id < count || !is_safe(name))
		return FAIL(err, OF_E_INPUT,
			    "%s: its path gives it no name of its own; leave it out with --module",
			    module->module->path);
	const struct place *rival = find_rival(places, place, path_file_name(name));
	if (rival)
		warnings_add(
			warnings, "%s: has the same name as %s, so its order is %s" ORDER_SUFFIX,
			module->module->path, traced->list.items[rival->traced].module->path, name);
	return ARRAY_PUSH(module->names, name, err);
}

static enum of_status add_given_binary(struct traced_modules *traced, const struct binary *binary,
				       struct of_error *err)
{
	struct module *module;
	TRY(ARENA_ALLOCATE(&traced->arena, module, 1, err));
	*module = (struct module){binary->path, binary->build_id, .binary = binary};
	TRY(ARRAY_PUSH(traced->list, ((struct traced_module){.module = module}), err));
	/* A link such as libz.so.1 may have another name than the file that the linker writes. */
	AUTO_FREE char *real = realpath(binary->path, NULL);
	const char *plain;
	TRY(order_dir_plain_path(real ? real : binary->path, &traced->arena, &plain, err));
	return ARRAY_PUSH(traced->list.items->names, path_file_name(plain), err);
}

static enum of_status explain_nothing(const struct profile *profile, struct of_error *err)
{
	AUTO_FREE bool *chosen = NULL;
	TRY(ALLOCATE(chosen, profile->catalog.modules.count, err));
	TRY(modules_pick_by_name(profile, chosen, err));
	return FAIL(err, OF_E_USAGE,
		    "%s: does not say which program or library a function is in; name that with -b",
		    profile->source);
}

static int by_first_name(const void *left, const void *right)
{
	const struct traced_module *a = left, *b = right;
	return strcmp(a->names.items[0], b->names.items[0]);
}

enum of_status traced_modules_find(struct traced_modules *traced, const struct profile *profile,
				   const struct warnings *warnings, struct of_error *err)
{
	if (profile->catalog.binder.binary)
		return add_given_binary(traced, profile->catalog.binder.binary, err);
	SCOPED(module_groups) struct module_groups groups = {0};
	AUTO_FREE place_array places = {0};
	TRY(module_groups_init(&groups, profile, err));
	while (module_groups_next(&groups))
		TRY(add_group(traced, &groups, &places, err));
	if (traced->list.count == 0)
		return explain_nothing(profile, err);
	if (groups.has_unnamed && traced->list.count > 1)
		return FAIL(err, OF_E_USAGE,
			    "%s: not all of the traces say which file a function is in; take one "
			    "binary at a time with -b",
			    profile->source);
	SCOPED(id_table) struct id_table taken = {.borrows_keys = true};
	ARRAY_EACH (place, places)
		TRY(name_place(traced, &places, place, &taken, warnings, err));
	ARRAY_SORT(traced->list, by_first_name);
	return OF_OK;
}

void traced_modules_deinit(struct traced_modules *traced)
{
	ARRAY_EACH (module, traced->list)
		free(module->names.items);
	free(traced->list.items);
	free(traced->nameless.items);
	arena_deinit(&traced->arena);
}
