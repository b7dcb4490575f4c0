/* The object files that a link reads, those in archives included. */
#ifndef RUN_LINK_OBJECTS_H
#define RUN_LINK_OBJECTS_H

#include "run/link/toolchain.h"

/* A file, or a member of an archive. Its bytes last during one call, and may be of any kind. */
struct object_file {
	const char *path; /* of the archive, for a member */
	char *bytes;
	size_t size;
	const char *member; /* its name, which has no NUL at its end; or NULL */
	int member_length;
};

static inline bool object_starts_with(const struct object_file *object, const char *magic)
{
	return object->size >= strlen(magic) && memcmp(object->bytes, magic, strlen(magic)) == 0;
}

/* Whether it is an ELF object, and no shared library. */
bool object_is_relocatable(const struct object_file *object);

typedef enum of_status object_visitor(void *context, const struct object_file *object,
				      struct of_error *err);

/* Passes over whatever cannot be read: the linker will speak of that. */
enum of_status objects_walk(const struct link_toolchain *toolchain, object_visitor *visit,
			    void *context, struct of_error *err);

#endif
