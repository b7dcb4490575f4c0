#include "jobs/product/files.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "order/order_dir.h"

void product_files_init(struct product_files *files, const struct job_context *context)
{
	files->context = *context;
	files->context.debug_files = &files->debug_files;
}

/* A file can have several names, and so several orders. */
static enum of_status find_orders(struct product_tree *tree, const struct tree_file *file,
				  const char *order_dir, struct of_error *err)
{
	struct arena *arena = &tree->elf.arena;
	size_t first = tree->ordered.count;
	ARRAY_EACH (path, file->paths) {
		struct ordered_file found = {.binary = file->path};
		TRY(order_dir_find(order_dir, *path, arena, &found.order, err));
		bool is_new = found.order != NULL;
		for (size_t i = first; i < tree->ordered.count; i++)
			is_new &= !text_equals(tree->ordered.items[i].order, found.order);
		if (!is_new)
			continue;
		TRY(order_dir_name_of(order_dir, found.order, arena, &found.name, err));
		TRY(ARRAY_PUSH(tree->ordered, found, err));
	}
	return tree->ordered.count == first ? ARRAY_PUSH(tree->without_order, file->path, err)
					    : OF_OK;
}

/* An absolute link in a staging tree leads to this machine's copy, not to the product's. */
static enum of_status pass_over(const struct tree_file *file, const char *order_dir,
				const struct warnings *warnings, struct of_error *err)
{
	SCOPED(arena) struct arena arena = {0};
	const char *order;
	TRY(order_dir_find(order_dir, file->path, &arena, &order, err));
	if (order)
		warnings_add(
			warnings,
			"%s: a link that leads out of the tree, and is passed over; name it as a "
			"path of its own if it is part of the product",
			file->path);
	return OF_OK;
}

enum of_status product_files_read(struct product_files *files, struct product_tree *tree,
				  const char *const *paths, size_t count, const char *order_dir,
				  struct of_error *err)
{
	if (count == 0 || !paths[0])
		return OF_OK;
	TRY(arena_format(&tree->elf.arena, &tree->title, err, "%s%s", paths[0],
			 count > 1 ? " or the other paths" : ""));
	TRY(elf_tree_read(paths, count, files->context.warnings, &tree->elf, err));
	ARRAY_EACH (file, tree->elf.debug_files)
		TRY(ARRAY_PUSH(files->debug_files, *file, err));
	if (!order_dir)
		return OF_OK;
	ARRAY_EACH (file, tree->elf.files)
		TRY(file->is_outside ? pass_over(file, order_dir, files->context.warnings, err)
				     : find_orders(tree, file, order_dir, err));
	return OF_OK;
}

static void product_tree_deinit(struct product_tree *tree)
{
	free(tree->ordered.items);
	free(tree->without_order.items);
	elf_tree_deinit(&tree->elf);
}

void product_files_deinit(struct product_files *files)
{
	product_tree_deinit(&files->new);
	product_tree_deinit(&files->old);
	free(files->debug_files.items);
}

enum of_status product_tree_find_ordered(const struct product_tree *tree, const char *name,
					 const char **out, struct of_error *err)
{
	*out = NULL;
	ARRAY_EACH (file, tree->ordered) {
		if (!text_equals(file->name, name))
			continue;
		if (*out)
			return FAIL(err, OF_E_INPUT,
				    "%s and %s: two different files for %s" ORDER_SUFFIX
				    "; give a tree with one of them, or move the order into a "
				    "subdirectory that is named as that one's directory is",
				    *out, file->binary, name);
		*out = file->binary;
	}
	return OF_OK;
}

/* 0 if no name of @file is the module's. Among equals, the very same file name wins. */
static enum of_status rate_file(const struct tree_file *file, const struct module *plain,
				const char *traced_path, uint64_t *best, struct of_error *err)
{
	SCOPED(arena) struct arena arena = {0};
	*best = 0;
	ARRAY_EACH (path, file->paths) {
		struct module other = {.build_id = file->build_id};
		TRY(order_dir_plain_path(*path, &arena, &other.path, err));
		uint64_t likeness = module_likeness(plain, &other);
		uint64_t rating = 2 * likeness +
				  text_equals(path_file_name(*path), path_file_name(traced_path));
		if (likeness >= ALIKE_IN_NAME && rating > *best)
			*best = rating;
	}
	return OF_OK;
}

enum of_status product_tree_find_module(struct product_tree *tree, const struct module *module,
					const char **out, struct of_error *err)
{
	struct module plain = {.build_id = module->build_id};
	TRY(order_dir_plain_path(module->path, &tree->elf.arena, &plain.path, err));
	uint64_t best = 0, rating;
	const char *rival = *out = NULL;
	ARRAY_EACH (file, tree->elf.files) {
		if (file->is_outside)
			continue;
		TRY(rate_file(file, &plain, module->path, &rating, err));
		if (rating > best) {
			best = rating;
			*out = file->path;
			rival = NULL;
		} else if (rating && rating == best) {
			rival = file->path;
		}
	}
	/* Files with one build id, such as a stripped one and its original, have the same code. */
	if (rival && best / 2 < ALIKE_IN_BUILD)
		return FAIL(
			err, OF_E_INPUT,
			"%s and %s: either could be a build of %s; give a tree with one of them",
			*out, rival, module->path);
	return OF_OK;
}

/* Orders that are links to one file are one order, for trees that are laid out differently. */
static bool has_binary(const struct product_tree *tree, const char *name, const char *order)
{
	ARRAY_EACH (file, tree->ordered)
		if (text_equals(file->name, name))
			return true;
	ARRAY_EACH (file, tree->ordered)
		if (paths_are_one_file(file->order, order))
			return true;
	return false;
}

static enum of_status add_if_unused(const struct product_tree *tree, const char *order_dir,
				    const char *order, struct product_result *result,
				    struct of_error *err)
{
	struct product_module module = {.order = order, .status = OF_E_CHECK};
	TRY(order_dir_name_of(order_dir, order, &result->arena, &module.name, err));
	if (has_binary(tree, module.name, order))
		return OF_OK;
	TRY(arena_format(&result->arena, &module.problem, err,
			 "%s: there is no program or library %s in %s; add the path that holds it, "
			 "or remove the order if it is not shipped",
			 order, module.name, tree->title));
	return ARRAY_PUSH(result->modules, module, err);
}

enum of_status product_files_pair(struct product_files *files,
				  const struct product_request *request,
				  struct product_result *result, struct of_error *err)
{
	const char *order_dir = request->order_dir;
	AUTO_FREE text_array orders = {0};
	TRY(order_dir_list(order_dir, &result->arena, &orders, err));
	if (orders.count == 0)
		return FAIL(err, OF_E_CHECK,
			    "%s: holds no file that ends in " ORDER_SUFFIX
			    "; fill it with `orderfile generate --output-dir`",
			    order_dir);
	TRY(product_files_read(files, &files->new, request->paths, request->path_count, order_dir,
			       err));
	TRY(product_files_read(files, &files->old, &request->old_tree, 1, order_dir, err));
	ARRAY_EACH (file, files->new.ordered) {
		struct product_module module = {file->name, file->order, .binary = file->binary};
		TRY(ARRAY_PUSH(result->modules, module, err));
	}
	ARRAY_EACH (order, orders)
		TRY(add_if_unused(&files->new, order_dir, *order, result, err));
	ARRAY_EACH (path, files->new.without_order)
		TRY(ARRAY_PUSH(result->without_order, *path, err));
	product_sort(result);
	return OF_OK;
}
