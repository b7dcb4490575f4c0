/* The object files that a link reads, those in archives included. */
#ifndef RUN_LINK_OBJECTS_H
#define RUN_LINK_OBJECTS_H

#include <libelf.h>

#include "run/link/toolchain.h"

/* @object is open during the call only. It is NULL for LLVM's bitcode. */
typedef enum of_status object_visitor(void *context, Elf *object, struct of_error *err);

/* Passes over whatever is no object or cannot be read: the linker will speak of that. */
enum of_status objects_walk(const struct link_toolchain *toolchain, object_visitor *visit,
			    void *context, struct of_error *err);

#endif
