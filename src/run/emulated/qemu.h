/* What the recorder knows of qemu-user as a program: how to tell it, and what to run. */
#ifndef RUN_EMULATED_QEMU_H
#define RUN_EMULATED_QEMU_H

#include <stdbool.h>

#include "base/arena.h"

enum qemu_kind {
	NOT_QEMU,
	QEMU_WITH_PLUGINS,
	QEMU_WITHOUT_PLUGINS,
};

/* What the executable at @path is. @handle opens it. */
enum qemu_kind qemu_recognize(const char *path, const char *handle);

/* The value for qemu's option -plugin. It fails if the plugin is not beside this program. */
enum of_status qemu_plugin_argument(struct arena *arena, const char **out, struct of_error *err);

/* The qemu for the ELF file at @path, such as "qemu-aarch64"; or NULL. */
const char *qemu_for_program(const char *path);

#endif
