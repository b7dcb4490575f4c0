/* Visits everything under a directory. */
#ifndef BASE_DIRECTORY_H
#define BASE_DIRECTORY_H

#include <sys/stat.h>

#include "base/error.h"

/* @path is valid during the call only. @status describes a symbolic link itself. */
typedef enum of_status directory_visitor(void *context, const char *path, const struct stat *status,
					 struct of_error *err);

/*
 * Calls @visit for all that is no directory at or under @root, in the byte order of the names. No
 * symbolic link is followed but @root. It fails on a directory that cannot be read.
 */
enum of_status directory_walk(const char *root, directory_visitor *visit, void *context,
			      struct of_error *err);

#endif
