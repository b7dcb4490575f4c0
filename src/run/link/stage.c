#include "run/link/stage.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "run/link/files.h"

#define OPEN_DIRECTORIES 8
#define PLAIN_CHARACTERS "/._+-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

/* A leading `-` would make a relative path an option, so it gets `./`. */
static enum of_status make_directory(struct stage *stage, const char *parent, int parent_length,
				     const char *name, const char **out, struct of_error *err)
{
	const char *path;
	TRY(arena_format(&stage->arena, &path, err, "%s%.*s%s-XXXXXX", *parent == '/' ? "" : "./",
			 parent_length, parent, name));
	if (!mkdtemp((char *)path))
		return FAIL_SYSTEM(err, "%s: cannot make a temporary directory in %.*s",
				   stage->output, (int)(path_file_name(path) - path), path);
	*out = path;
	return OF_OK;
}

/*
 * A `%` means something in -Map and in specs, a comma in -Wl, and so on. Compilers pass over a
 * TMPDIR that is of no use, so a link must not fail for one either.
 */
static const char *choose_temporary_directory(void)
{
	const char *choices[] = {temporary_directory(), "/tmp"};
	for (size_t i = 0; i < COUNT_OF(choices); i++)
		if (!choices[i][strspn(choices[i], PLAIN_CHARACTERS)] &&
		    path_is_directory(choices[i]) && access(choices[i], W_OK) == 0)
			return choices[i];
	return ".";
}

static enum of_status set_output_aside(struct stage *stage, struct of_error *err)
{
	const char *output = stage->output, *name = path_file_name(output), *backup;
	if (lstat(output, &(struct stat){0}) != 0)
		return OF_OK;
	TRY(make_directory(stage, output, name - output, ".orderfile", &stage->backup_directory,
			   err));
	TRY(path_join(&stage->arena, stage->backup_directory, name, &backup, err));
	if (rename(output, backup) != 0)
		return FAIL_SYSTEM(err, "%s: cannot replace", output);
	stage->backup = backup;
	return OF_OK;
}

enum of_status stage_open(struct stage *stage, const char *output, struct of_error *err)
{
	stage->output = output;
	const char *parent = choose_temporary_directory();
	TRY(make_directory(stage, parent, strlen(parent), "/orderfile", &stage->directory, err));
	TRY(set_output_aside(stage, err));
	stage->is_open = true;
	return OF_OK;
}

enum of_status stage_file(struct stage *stage, const char *name, const char **path,
			  struct of_error *err)
{
	return path_join(&stage->arena, stage->directory, name, path, err);
}

static enum of_status copy_file(const char *from, const char *to, struct of_error *err)
{
	AUTO(output) struct output *output = NULL;
	TRY(output_open(to, &output, err));
	TRY(file_copy_to_stream(from, output->file, err));
	return output_commit(output, err);
}

enum of_status stage_guard(struct stage *stage, const char *path, struct of_error *err)
{
	if (path_is_stream(path))
		return OF_OK;
	struct side_file file = {0};
	TRY(arena_string(&stage->arena, path, &file.path, err));
	if (stat(path, &file.before) == 0) {
		if (!S_ISREG(file.before.st_mode))
			return OF_OK;
		TRY(arena_format(&stage->arena, &file.copy, err, "%s/old-%zu", stage->directory,
				 stage->side_files.count));
		TRY(copy_file(path, file.copy, err));
	}
	return ARRAY_PUSH(stage->side_files, file, err);
}

enum of_status stage_guard_all(struct stage *stage, const char *suffix, struct of_error *err)
{
	AUTO_FREE text_buffer escaped = {0};
	for (const char *at = stage->output; *at; at++) {
		TRY(text_append(&escaped, "\\", strchr("*?[\\", *at) != NULL, err));
		TRY(text_append(&escaped, at, 1, err));
	}
	const char *pattern;
	TRY(arena_format(&stage->arena, &pattern, err, "%s%s*", escaped.items, suffix));
	__attribute__((cleanup(globfree))) glob_t found = {0};
	if (glob(pattern, GLOB_NOSORT, NULL, &found) == GLOB_NOSPACE)
		return FAIL_NO_MEMORY(err);
	for (size_t i = 0; i < found.gl_pathc; i++)
		TRY(stage_guard(stage, found.gl_pathv[i], err));
	return ARRAY_PUSH(stage->side_patterns, pattern, err);
}

static bool is_unchanged(const struct side_file *file)
{
	struct stat now;
	return stat(file->path, &now) == 0 && now.st_ino == file->before.st_ino &&
	       now.st_size == file->before.st_size &&
	       memcmp(&now.st_mtim, &file->before.st_mtim, sizeof now.st_mtim) == 0;
}

static void remove_matches(const char *pattern)
{
	__attribute__((cleanup(globfree))) glob_t found = {0};
	glob(pattern, GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		unlink(found.gl_pathv[i]);
}

static void restore_side_files(const struct stage *stage)
{
	ARRAY_EACH (pattern, stage->side_patterns)
		remove_matches(*pattern);
	ARRAY_EACH (file, stage->side_files) {
		const struct timespec times[] = {file->before.st_atim, file->before.st_mtim};
		if (!file->copy && !stage->keeps_new_files)
			unlink(file->path);
		if (file->copy && !is_unchanged(file) &&
		    copy_file(file->copy, file->path, NULL) == OF_OK)
			utimensat(AT_FDCWD, file->path, times, 0);
	}
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	remove(path);
	return 0;
}

static void remove_tree(const char *path)
{
	if (path)
		nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void stage_deinit(struct stage *stage)
{
	if (stage->is_open) {
		restore_side_files(stage);
		unlink(stage->output);
	}
	/* If the old output cannot go back, its directory at least must stay. */
	if (!stage->is_open || !stage->backup || rename(stage->backup, stage->output) == 0)
		remove_tree(stage->backup_directory);
	remove_tree(stage->directory);
	free(stage->side_files.items);
	free(stage->side_patterns.items);
	arena_deinit(&stage->arena);
}
