#include "analysis/coverage/shipped_files.h"

#include <stdlib.h>

#include "analysis/coverage/modules.h"
#include "base/path.h"
#include "binary/image.h"

void shipped_files_deinit(struct shipped_files *files)
{
	ARRAY_EACH (file, files->list)
		free(file->copies.items);
	free(files->list.items);
	elf_tree_deinit(&files->tree);
}

static bool is_kept(const struct coverage *coverage, const char *path)
{
	struct module module = {.path = path, .flags = module_flags_of_path(path)};
	return coverage_filter_keeps(coverage->options.filter, &module, &(struct function){0},
				     NULL);
}

/* To leave out one copy must not leave out another that ships. A symbolic link is no copy. */
static void choose_path(const struct coverage *coverage, struct shipped_file *file,
			const struct tree_file *copy)
{
	ARRAY_EACH (path, copy->paths)
		if (!file->is_kept && (*path == copy->path || !path_is_link(*path)) &&
		    is_kept(coverage, *path)) {
			file->path = *path;
			file->is_kept = true;
		}
}

static enum of_status read_digest(const char *path, uint64_t (*digest)(const struct binary *),
				  uint64_t *out, struct of_error *err)
{
	AUTO(binary) struct binary *layout = NULL;
	TRY(binary_open_layout(path, &layout, err));
	*out = digest(layout);
	return OF_OK;
}

/* A build id can be set by hand, and code can be patched after the link. */
static enum of_status has_other_code(const char *path, const char *other, bool *out,
				     struct of_error *err)
{
	uint64_t ours, theirs;
	TRY(read_digest(path, binary_code_digest, &ours, err));
	TRY(read_digest(other, binary_code_digest, &theirs, err));
	*out = ours != theirs && ours != NO_IMAGE && theirs != NO_IMAGE;
	return OF_OK;
}

static enum of_status add_copy(struct coverage *coverage, struct shipped_file *file,
			       const struct tree_file *copy, struct of_error *err)
{
	bool is_other = false;
	if (file->copies.count && file->build_id)
		TRY(has_other_code(file->path, copy->path, &is_other, err));
	if (!is_other) {
		choose_path(coverage, file, copy);
		return ARRAY_PUSH(file->copies, copy->path, err);
	}
	const char *problem;
	TRY(arena_format(&coverage->arena, &problem, err,
			 "%s: has the build id of %s but other code, so a trace cannot tell them "
			 "apart; link both with --build-id=sha1",
			 copy->path, file->path));
	return coverage_add_unreadable(coverage, copy->path, problem, err);
}

enum of_status shipped_files_read(struct shipped_files *files, struct coverage *coverage,
				  struct of_error *err)
{
	const text_array *paths = &coverage->options.shipped;
	TRY(elf_tree_read(paths->items, paths->count, coverage->warnings, &files->tree, err));
	SCOPED(id_table) struct id_table builds = {0};
	ARRAY_EACH (copy, files->tree.files) {
		struct shipped_file file = {.path = copy->path, .build_id = copy->build_id};
		if (!file.build_id)
			TRY(read_digest(file.path, binary_image_digest, &file.image, err));
		uint32_t id;
		if (file.image != NO_IMAGE)
			TRY(id_table_add(&builds, &file.image, sizeof file.image, &id, err));
		else
			TRY(id_table_add_text(&builds, file.build_id ? file.build_id : file.path,
					      &id, err));
		if (id == files->list.count)
			TRY(ARRAY_PUSH(files->list, file, err));
		TRY(add_copy(coverage, &files->list.items[id], copy, err));
	}
	return OF_OK;
}

/* As app.debug is beside app. */
static bool is_beside(const char *debug_file, const char *path)
{
	const char *suffix = text_after(debug_file, path);
	return suffix && *suffix == '.' && !strpbrk(suffix + 1, "./");
}

const char *shipped_debug_file(const struct shipped_files *files, const struct shipped_file *file)
{
	ARRAY_EACH (debug, files->tree.debug_files)
		if (file->build_id ? text_equals(debug->build_id, file->build_id)
				   : is_beside(debug->path, file->path))
			return debug->path;
	return NULL;
}
