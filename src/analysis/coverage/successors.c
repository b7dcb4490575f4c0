#include "analysis/coverage/successors.h"

#include <dirent.h>
#include <stdlib.h>

#include "analysis/coverage/modules.h"
#include "base/path.h"
#include "binary/elf_file.h"

/* `libz` of libz.so.1.3, and `app` of app-2.1. */
static size_t unversioned_length(const char *name)
{
	size_t length = 0;
	while (name[length] && !text_after(name + length, ".so") &&
	       !(strchr(".-_", name[length]) && name[length + 1] >= '0' && name[length + 1] <= '9'))
		length++;
	return length;
}

size_t path_likeness(const char *old_path, const char *new_path)
{
	const char *old_name = path_file_name(old_path), *new_name = path_file_name(new_path);
	if (!text_equals(old_name, new_name)) {
		size_t length = unversioned_length(old_name);
		return length == unversioned_length(new_name) &&
		       !memcmp(old_name, new_name, length);
	}
	size_t likeness = SAME_FILE_NAME;
	for (; old_name > old_path && new_name > new_path && *--old_name == *--new_name;)
		likeness++;
	return likeness + text_equals(old_path, new_path);
}

size_t likeness_of_modules(const struct module *old, const struct module *now)
{
	bool is_same_build = old->build_id && text_equals(old->build_id, now->build_id);
	return is_same_build ? SIZE_MAX : path_likeness(old->path, now->path);
}

const struct coverage_module *find_successor(const struct coverage *coverage,
					     const struct baseline *baseline,
					     const struct module *old)
{
	if (coverage->modules.count == 1 && baseline->modules.count == 1)
		return coverage->modules.items;
	const struct coverage_module *best = NULL;
	size_t best_likeness = 0;
	ARRAY_EACH (module, coverage->modules) {
		size_t likeness = likeness_of_modules(old, &module->module);
		if (likeness > best_likeness) {
			best = module;
			best_likeness = likeness;
		}
	}
	if (best && !text_equals(old->path, best->module.path))
		ARRAY_EACH (rival, baseline->modules)
			if (likeness_of_modules(&rival->module, &best->module) > best_likeness)
				return NULL;
	return best;
}

/* A module of the baseline that is still loaded shows where its tree has gone. */
struct move {
	const char *from, *to;	       /* the module's two paths */
	size_t from_length, to_length; /* of the directories in which they differ, with the slash */
};

typedef ARRAY(struct move) move_array;

static size_t parent_length(const char *path, size_t length)
{
	const char *slash = length ? memrchr(path, '/', length - 1) : NULL;
	return slash ? (size_t)(slash - path) + 1 : 0;
}

static struct move find_move(const char *from, const char *to)
{
	struct move move = {from, to, path_file_name(from) - from, path_file_name(to) - to};
	while (move.from_length && move.to_length) {
		size_t from_parent = parent_length(from, move.from_length);
		size_t to_parent = parent_length(to, move.to_length);
		size_t length = move.from_length - from_parent;
		if (length != move.to_length - to_parent ||
		    memcmp(from + from_parent, to + to_parent, length) != 0)
			break;
		move.from_length = from_parent;
		move.to_length = to_parent;
	}
	return move;
}

/* Where @path is now, if it has moved with its nearest neighbour. */
static enum of_status follow(const move_array *moves, struct arena *arena, const char **path,
			     struct of_error *err)
{
	const struct move *nearest = NULL;
	size_t longest = 0;
	ARRAY_EACH (move, *moves) {
		size_t shared = 0;
		while (move->from[shared] && move->from[shared] == (*path)[shared])
			shared++;
		if (shared >= move->from_length && (!nearest || shared > longest)) {
			nearest = move;
			longest = shared;
		}
	}
	if (!nearest)
		return OF_OK;
	return arena_format(arena, path, err, "%.*s%s", (int)nearest->to_length, nearest->to,
			    *path + nearest->from_length);
}

static bool is_covered(const struct coverage *coverage, const struct binary *binary)
{
	ARRAY_EACH (module, coverage->modules)
		if (module_is_build(&module->module, binary) ||
		    paths_are_one_file(module->module.binary->path, binary->path))
			return true;
	return false;
}

/* Leaves *@path NULL unless a library of that name is there, perhaps with other version numbers. */
static enum of_status find_version(struct arena *arena, const char *root, const char **path,
				   struct of_error *err)
{
	const char *wanted = TAKE(*path), *name = path_file_name(wanted), *directory, *found;
	const char *numbers = strstr(name, ".so.");
	TRY(arena_format(arena, &directory, err, "%s%.*s.", root, (int)(name - wanted), wanted));
	struct dirent **entries;
	int count = numbers ? scandir(directory, &entries, NULL, versionsort) : -1;
	enum of_status status = OF_OK;
	for (int i = 0; i < count; i++) {
		const char *entry = entries[i]->d_name;
		if (status == OF_OK && strncmp(entry, name, numbers - name + strlen(".so.")) == 0)
			status = path_join(arena, directory, entry, &found, err);
		else
			found = NULL;
		if (status == OF_OK && found && elf_file_is_at(found))
			status = arena_format(arena, path, err, "%.*s%s", (int)(name - wanted),
					      wanted, entry);
		free(entries[i]);
	}
	if (count >= 0)
		free(entries);
	return status;
}

static enum of_status add_if_there(struct coverage *coverage, const char *path,
				   struct of_error *err)
{
	struct binder *binder = &coverage->builds.profile->catalog.binder;
	const char *root = binder->search.root ? binder->search.root : "", *here;
	TRY(arena_format(&coverage->arena, &root, err, "%s%s", root, *root ? "/" : ""));
	TRY(arena_format(&coverage->arena, &here, err, "%s%s", root, path));
	if (!path_is_regular_file(here))
		TRY(find_version(&coverage->arena, root, &path, err));
	if (!path)
		return OF_OK;
	const struct binary *binary;
	struct of_error cause;
	enum of_status status =
		binder_open(binder, &(struct module){.path = path}, &binary, &cause);
	if (status == OF_E_NO_MEMORY)
		return FAIL_NO_MEMORY(err);
	if (status != OF_OK)
		return coverage_add_unreadable(coverage, path, cause.message, err);
	if (is_covered(coverage, binary))
		return OF_OK;
	warnings_add(coverage->warnings,
		     "%s: ran in the baseline and is still there, but is not in the traces, so it "
		     "counts at 0%%",
		     path);
	return coverage_add_module(coverage, binary, NULL, path, err);
}

enum of_status coverage_add_unloaded(struct coverage *coverage, const struct baseline *baseline,
				     struct of_error *err)
{
	AUTO_FREE move_array moves = {0};
	AUTO_FREE text_array unloaded = {0};
	ARRAY_EACH (old, baseline->modules) {
		const struct coverage_module *now =
			find_successor(coverage, baseline, &old->module);
		if (now)
			TRY(ARRAY_PUSH(moves, find_move(old->module.path, now->module.path), err));
		else if (old->ran_itself)
			TRY(ARRAY_PUSH(unloaded, old->module.path, err));
	}
	ARRAY_EACH (path, unloaded) {
		TRY(follow(&moves, &coverage->arena, path, err));
		TRY(add_if_there(coverage, *path, err));
	}
	return OF_OK;
}
