#include "run/measure/install_tree.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/directory.h"
#include "base/path.h"

void install_tree_deinit(struct install_tree *tree)
{
	free(tree->root);
	free(tree->libraries.items);
	free(tree->library_path.items);
	arena_deinit(&tree->arena);
}

static enum of_status add_if_library(void *context, const char *path, const struct stat *status,
				     struct of_error *err)
{
	(void)status;
	struct install_tree *tree = context;
	const char *name = path_file_name(path);
	if (fnmatch("lib*.so", name, 0) != 0 && fnmatch("lib*.so.*[0-9]", name, 0) != 0)
		return OF_OK;
	TRY(arena_string(&tree->arena, path, &path, err));
	return ARRAY_PUSH(tree->libraries, path, err);
}

static size_t depth_of(const char *path)
{
	size_t depth = 0;
	for (; *path; path++)
		depth += *path == '/';
	return depth;
}

static int by_depth(const void *left, const void *right)
{
	const char *a = *(const char *const *)left, *b = *(const char *const *)right;
	return depth_of(a) != depth_of(b) ? COMPARE(depth_of(a), depth_of(b)) : strcmp(a, b);
}

static enum of_status join_directories(struct install_tree *tree, struct of_error *err)
{
	const char *last = "";
	ARRAY_EACH (library, tree->libraries) {
		const char *directory;
		TRY(arena_copy(&tree->arena, *library, path_file_name(*library) - *library - 1,
			       &directory, err));
		if (text_equals(directory, last))
			continue;
		if (strpbrk(directory, ":;"))
			return FAIL(err, OF_E_USAGE,
				    "%s: LD_LIBRARY_PATH cannot hold a name with a colon or a "
				    "semicolon; rename the directory",
				    directory);
		TRY(text_append_string(&tree->library_path, *last ? ":" : "", err));
		TRY(text_append_string(&tree->library_path, directory, err));
		last = directory;
	}
	return OF_OK;
}

enum of_status install_tree_open(struct install_tree *tree, const char *path, struct of_error *err)
{
	tree->name = path;
	tree->root = realpath(path, NULL);
	if (!tree->root)
		return FAIL_SYSTEM(err, "%s: cannot read", path);
	TRY(directory_walk(tree->root, add_if_library, tree, err));
	ARRAY_SORT(tree->libraries, by_depth);
	return join_directories(tree, err);
}

static bool holds(const struct install_tree *tree, const char *path)
{
	AUTO_FREE char *real = realpath(path, NULL);
	const char *rest = real ? text_after(real, tree->root) : NULL;
	return rest && *rest == '/';
}

enum of_status install_tree_find_program(struct install_tree *tree, const char *name,
					 const char **path, struct of_error *err)
{
	static const char *const places[] = {"", "bin/", "sbin/"};
	*path = name;
	if (name[0] == '/')
		return OF_OK;
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		TRY(arena_format(&tree->arena, path, err, "%s/%s%s", tree->root, places[i], name));
		if (!path_is_regular_file(*path))
			continue;
		if (holds(tree, *path))
			return OF_OK;
		return FAIL(err, OF_E_USAGE,
			    "%s: leads out of the tree; name the file that it should lead to",
			    *path);
	}
	return FAIL(err, OF_E_USAGE,
		    "%s: has no file %s; give a program by its path inside the tree, or one from "
		    "elsewhere by its absolute path",
		    tree->name, name);
}

enum of_status install_tree_check_loaded(const struct install_tree *tree, const char *program,
					 const char *library, struct of_error *err)
{
	if (holds(tree, library))
		return OF_OK;
	ARRAY_EACH (own, tree->libraries)
		if (text_equals(path_file_name(*own), path_file_name(library)) && holds(tree, *own))
			return FAIL(err, OF_E_USAGE,
				    "%s: loads %s, and not the copy in its tree; link it with "
				    "-Wl,--enable-new-dtags, or with a run path from $ORIGIN",
				    program, library);
	return OF_OK;
}
