#include "run/link/stage.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

#define OPEN_DIRECTORIES 8

/* A leading `-` or `@` would make a relative path an option, so it gets `./`. */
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

enum of_status stage_open(struct stage *stage, const char *output, struct of_error *err)
{
	stage->output = output;
	const char *name = path_file_name(output), *temporary = temporary_directory();
	TRY(make_directory(stage, output, name - output, ".orderfile", &stage->directory, err));
	TRY(arena_format(&stage->arena, &stage->staged_output, err, "%s/%s", stage->directory,
			 name));

	/* Compilers pass over a TMPDIR that is of no use, so a link must not fail for it. */
	if (access(temporary, W_OK) != 0)
		temporary = "/tmp";
	return make_directory(stage, temporary, strlen(temporary), "/orderfile",
			      &stage->work_directory, err);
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
	if (stage->links_in_place && !stage->backup)
		unlink(stage->output);
	/* If the old output cannot go back, its directory at least must stay. */
	if (!stage->links_in_place || !stage->backup || rename(stage->backup, stage->output) == 0)
		remove_tree(stage->directory);
	remove_tree(stage->work_directory);
	arena_deinit(&stage->arena);
}

enum of_status stage_file(struct stage *stage, const char *name, const char **path,
			  struct of_error *err)
{
	return arena_format(&stage->arena, path, err, "%s/%s", stage->work_directory, name);
}

static bool has_side_files(const struct stage *stage)
{
	DIR *directory = opendir(stage->directory);
	if (!directory)
		return true;
	bool found = false;
	for (const struct dirent *entry; !found && (entry = readdir(directory));)
		found = !text_equals(entry->d_name, ".") && !text_equals(entry->d_name, "..") &&
			!text_equals(entry->d_name, path_file_name(stage->output));
	closedir(directory);
	return found;
}

bool stage_path_has_leaked(const struct stage *stage, const char *bytes, size_t size)
{
	const char *name = path_file_name(stage->directory);
	return has_side_files(stage) || memmem(bytes, size, name, strlen(name));
}

enum of_status stage_link_in_place(struct stage *stage, struct of_error *err)
{
	/* The staged output has served, so its path is free. */
	if (rename(stage->output, stage->staged_output) == 0)
		stage->backup = stage->staged_output;
	else if (errno != ENOENT)
		return FAIL_SYSTEM(err, "%s: cannot replace", stage->output);
	stage->links_in_place = true;
	return OF_OK;
}

enum of_status stage_commit(struct stage *stage, struct of_error *err)
{
	if (!stage->links_in_place && rename(stage->staged_output, stage->output) != 0)
		return FAIL_SYSTEM(err, "%s: cannot replace", stage->output);
	stage->links_in_place = false;
	return OF_OK;
}
