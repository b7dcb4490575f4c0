#include "base/output_set.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

enum of_status output_set_add(struct output_set *set, const char *path, const char *bytes,
			      size_t size, struct of_error *err)
{
	struct pending_file file = {.size = size};
	TRY(arena_string(&set->arena, path, &file.path, err));
	TRY(arena_copy(&set->arena, bytes, size, &file.bytes, err));
	return ARRAY_PUSH(set->files, file, err);
}

static bool is_there_already(const struct pending_file *file)
{
	FILE *existing = path_is_regular_file(file->path) ? fopen(file->path, "re") : NULL;
	if (!existing)
		return false;
	size_t same = 0;
	while (same < file->size && getc_unlocked(existing) == (unsigned char)file->bytes[same])
		same++;
	bool is_equal = same == file->size && getc_unlocked(existing) == EOF;
	fclose(existing);
	return is_equal;
}

static enum of_status make_directories(struct output_set *set, const char *path,
				       struct of_error *err)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		const char *directory;
		TRY(arena_copy(&set->arena, path, slash - path, &directory, err));
		if (path_is_directory(directory))
			continue;
		TRY(ARRAY_RESERVE(set->made_directories, set->made_directories.count + 1, err));
		if (mkdir(directory, 0777) != 0)
			return FAIL_SYSTEM(err, "%s: cannot make the directory", directory);
		TRY(ARRAY_PUSH(set->made_directories, directory, err));
	}
	return OF_OK;
}

static enum of_status write_all(struct output_set *set, struct of_error *err)
{
	ARRAY_EACH (file, set->files) {
		if (is_there_already(file))
			continue;
		TRY(make_directories(set, file->path, err));
		TRY(output_open(file->path, &file->output, err));
		fwrite(file->bytes, 1, file->size, file->output->file);
		TRY(output_close(file->output, err));
	}
	ARRAY_EACH (file, set->files)
		if (file->output)
			TRY(output_commit(file->output, err));
	return OF_OK;
}

enum of_status output_set_commit(struct output_set *set, struct of_error *err)
{
	/* An interrupt waits, so that it leaves neither temporary files nor half of the set. */
	sigset_t all, before;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	enum of_status status = write_all(set, err);
	ARRAY_EACH (file, set->files)
		output_free(TAKE(file->output));
	while (status != OF_OK && set->made_directories.count)
		rmdir(set->made_directories.items[--set->made_directories.count]);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return status;
}

void output_set_deinit(struct output_set *set)
{
	free(set->files.items);
	free(set->made_directories.items);
	arena_deinit(&set->arena);
}
