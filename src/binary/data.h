/* The data of an ELF file: its read-only section, and the objects that have a symbol. */
#ifndef BINARY_DATA_H
#define BINARY_DATA_H

#include "binary/binary.h"

#define READ_ONLY_SECTION ".rodata"

struct data_object {
	const char *name;
	uint64_t address, size; /* the size is never 0 */
	bool is_read_only;	/* it lies in binary_read_only_data() */
};

typedef ARRAY(struct data_object) data_object_array;

/* NULL if there is none. */
const struct section *binary_read_only_data(const struct binary *binary);

/*
 * Fills in a zeroed @objects, by rising address, with one item for each name of an object. The
 * names last while the binary's files are open. A listing has no objects.
 */
enum of_status binary_read_objects(const struct binary *binary, data_object_array *objects,
				   struct of_error *err);

#endif
