#include "run/measure/cold_files.h"

#include <stdlib.h>

#include "base/directory.h"
#include "base/path.h"
#include "base/text.h"
#include "binary/elf_file.h"
#include "run/measure/page_cache.h"

struct cold_file {
	const char *path;
	const char *name; /* the same in both builds */
	dev_t device;
	ino_t inode;
	size_t rank; /* of several names for one file, the lowest is shown */
	bool is_of_build;
};

/* Made anew for each start, since a server may add and remove files. */
struct cold_list {
	ARRAY(struct cold_file) files;
	struct arena arena;

	const char *root, *name_of_root;
	bool root_is_build;
};

static void cold_list_deinit(struct cold_list *list)
{
	free(list->files.items);
	arena_deinit(&list->arena);
}

static enum of_status add_file(void *context, const char *path, const struct stat *status,
			       struct of_error *err)
{
	struct cold_list *list = context;
	if (!S_ISREG(status->st_mode) || status->st_size == 0)
		return OF_OK;
	struct cold_file file = {.device = status->st_dev,
				 .inode = status->st_ino,
				 .rank = list->files.count,
				 .is_of_build = list->root_is_build};
	TRY(arena_string(&list->arena, path, &file.path, err));
	const char *below_root = file.path + strlen(list->root);
	file.name = *below_root ? below_root + strspn(below_root, "/") : list->name_of_root;
	return ARRAY_PUSH(list->files, file, err);
}

static enum of_status add_root(struct cold_list *list, const char *root, const char *name,
			       bool is_build, struct of_error *err)
{
	list->root = root;
	list->name_of_root = name;
	list->root_is_build = is_build;
	return directory_walk(root, add_file, list, err);
}

static bool are_one_file(const struct cold_file *a, const struct cold_file *b)
{
	return a->device == b->device && a->inode == b->inode;
}

static int by_identity(const void *left, const void *right)
{
	const struct cold_file *a = left, *b = right;
	if (are_one_file(a, b))
		return COMPARE(a->rank, b->rank);
	return a->device != b->device ? COMPARE(a->device, b->device) : COMPARE(a->inode, b->inode);
}

static enum of_status list_files(struct cold_list *list, const struct measurement *measurement,
				 int build, struct of_error *err)
{
	ARRAY_EACH (path, measurement->scenario.cold_paths)
		TRY(add_root(list, *path, path_file_name(*path), false, err));
	TRY(add_root(list, measurement->paths[build], path_file_name(measurement->paths[AFTER]),
		     true, err));
	ARRAY_SORT(list->files, by_identity);
	size_t count = 0;
	ARRAY_EACH (file, list->files) {
		if (count && are_one_file(&list->files.items[count - 1], file))
			list->files.items[count - 1].is_of_build |= file->is_of_build;
		else
			list->files.items[count++] = *file;
	}
	list->files.count = count;
	return OF_OK;
}

enum of_status cold_files_evict(const struct measurement *measurement, int build,
				struct of_error *err)
{
	SCOPED(cold_list) struct cold_list list = {0};
	TRY(list_files(&list, measurement, build, err));
	ARRAY_EACH (file, list.files)
		TRY(page_cache_evict(file->path, err));
	return OF_OK;
}

enum of_status cold_files_count_reads(struct measurement *measurement, int build,
				      bool *build_was_used, struct of_error *err)
{
	*build_was_used = false;
	SCOPED(cold_list) struct cold_list list = {0};
	TRY(list_files(&list, measurement, build, err));
	SCOPED(residency) struct residency residency = {0};
	ARRAY_EACH (file, list.files) {
		TRY(page_cache_inspect(file->path, &residency, err));
		bool was_read = residency_count(&residency) > 0;
		AUTO(binary) struct binary *layout = NULL;
		/* A data file that only starts like ELF still counts as a file. */
		if (was_read && elf_file_is_at(file->path) &&
		    binary_open_layout(file->path, &layout, err) == OF_E_NO_MEMORY)
			return OF_E_NO_MEMORY;
		TRY(measurement_add_reads(measurement, build, file->name, layout, &residency, err));
		*build_was_used |= file->is_of_build && layout;
	}
	return OF_OK;
}
