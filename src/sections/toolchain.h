/* The start-up objects and libraries that come with a compiler, which users do not rebuild. */
#ifndef SECTIONS_TOOLCHAIN_H
#define SECTIONS_TOOLCHAIN_H

#include "sections/facts.h"

/* Whether @object, as a link map names it, is one of them. */
bool toolchain_has_object(const char *object);

/* A quick guess that reads no file: whether the start-up objects brought this symbol with no size.
 */
bool toolchain_seems_to_own_label(const struct binary *binary, const struct function *label);

typedef enum of_status toolchain_visitor(void *context, const char *path, struct of_error *err);

/* Visits the installed objects and archives that any link like that of @binary has. */
enum of_status toolchain_walk_usual_files(const struct binary *binary, toolchain_visitor *visit,
					  void *context, struct of_error *err);

/* Looks for the code of those that are installed. A file that cannot be read is no evidence. */
enum of_status facts_from_toolchain(struct facts *facts, bool reads_rare_libraries,
				    struct of_error *err);

#endif
