/* The make rules that --dependency-file has a linker write. */
#ifndef RUN_LINK_DEPENDENCY_FILE_H
#define RUN_LINK_DEPENDENCY_FILE_H

#include <stddef.h>

#include "base/error.h"

/* Puts the @lasting paths wherever the file names @temporary, unless that is NULL. */
enum of_status dependency_file_rename(const char *path, const char *temporary,
				      const char *const *lasting, size_t count,
				      struct of_error *err);

#endif
