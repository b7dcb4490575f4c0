/* Paths, and what is at them. Symbolic links are followed. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include <stdbool.h>
#include <sys/stat.h>

#include "base/arena.h"

/* What follows the last slash. */
const char *path_file_name(const char *path);
/* Whether a shell pattern matches the whole path or its file name. */
bool path_matches(const char *pattern, const char *path);
enum of_status path_join(struct arena *arena, const char *directory, const char *name,
			 const char **out, struct of_error *err);

bool path_is_regular_file(const char *path);
/* Whether @path itself is a symbolic link. */
bool path_is_link(const char *path);
bool path_is_directory(const char *path);
/* Whether @path exists, and is the file that stat() has described. */
bool path_leads_to(const char *path, const struct stat *file);
bool paths_are_one_file(const char *path, const char *other_path);

/* TMPDIR, or else /tmp. */
const char *temporary_directory(void);

#endif
