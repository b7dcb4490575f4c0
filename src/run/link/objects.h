/* The object files that a link reads, those in archives included. */
#ifndef RUN_LINK_OBJECTS_H
#define RUN_LINK_OBJECTS_H

#include <elf.h>

#include "run/link/toolchain.h"

/*
 * A file, or a member of an archive. Its bytes last during one call, and may be of any kind.
 * They are mapped, and a page fault costs far more than a small read. So to pass over an object
 * cheaply, look only at its `head` and at what object_read() gives.
 */
struct object_file {
	const char *path; /* of the archive, for a member */
	char *bytes;
	size_t size;
	const char *member; /* its name, which has no NUL at its end; or NULL */
	int member_length;
	char head[sizeof(Elf64_Ehdr)]; /* its first bytes, as far as `size` goes */
	int descriptor;
	size_t offset; /* in that file */
};

static inline bool object_starts_with(const struct object_file *object, const char *magic)
{
	return object->size >= strlen(magic) && memcmp(object->head, magic, strlen(magic)) == 0;
}

/* Copies up to @size bytes from @offset on, and returns how many. */
size_t object_read(const struct object_file *object, uint64_t offset, void *buffer, size_t size);

/* Whether it is an ELF object, and no shared library. */
bool object_is_relocatable(const struct object_file *object);

typedef enum of_status object_visitor(void *context, const struct object_file *object,
				      struct of_error *err);

/* Passes over whatever cannot be read: the linker will speak of that. */
enum of_status objects_walk(const struct link_toolchain *toolchain, object_visitor *visit,
			    void *context, struct of_error *err);

#endif
