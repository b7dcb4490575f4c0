/* The make rules that --dependency-file has a linker write. */
#ifndef RUN_LINK_DEPENDENCY_FILE_H
#define RUN_LINK_DEPENDENCY_FILE_H

#include "base/error.h"

/* Puts @lasting wherever the file names @temporary. A @temporary of NULL changes nothing. */
enum of_status dependency_file_rename(const char *path, const char *temporary, const char *lasting,
				      struct of_error *err);

#endif
