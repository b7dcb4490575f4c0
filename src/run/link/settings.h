/* gcc's specs and clang's configuration files, which can bring a linker script. */
#ifndef RUN_LINK_SETTINGS_H
#define RUN_LINK_SETTINGS_H

#include "run/link/toolchain.h"

/*
 * Adds an edit for each such file that the command names and that mentions @script. It has the
 * compiler read a copy of the file, in which @copy stands for the script.
 */
enum of_status settings_redirect(const struct link_toolchain *toolchain, const char *script,
				 const char *copy, struct link_changes *changes,
				 struct of_error *err);

#endif
