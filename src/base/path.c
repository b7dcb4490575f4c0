#include "base/path.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/text.h"

const char *path_file_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}

bool path_matches(const char *pattern, const char *path)
{
	return text_equals(pattern, path) || fnmatch(pattern, path, 0) == 0 ||
	       fnmatch(pattern, path_file_name(path), 0) == 0;
}

enum of_status path_join(struct arena *arena, const char *directory, const char *name,
			 const char **out, struct of_error *err)
{
	return arena_format(arena, out, err, "%s%s%s", directory,
			    text_ends_with(directory, "/") ? "" : "/", name);
}

bool path_is_regular_file(const char *path)
{
	struct stat file;
	return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

bool path_is_link(const char *path)
{
	struct stat status;
	return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool path_is_directory(const char *path)
{
	struct stat file;
	return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

bool path_leads_to(const char *path, const struct stat *file)
{
	struct stat found;
	return stat(path, &found) == 0 && found.st_dev == file->st_dev &&
	       found.st_ino == file->st_ino;
}

bool paths_are_one_file(const char *path, const char *other_path)
{
	struct stat other;
	return stat(other_path, &other) == 0 && path_leads_to(path, &other);
}

const char *temporary_directory(void)
{
	const char *directory = getenv("TMPDIR");
	return directory && *directory ? directory : "/tmp";
}
