/* `dwz -m` moves what the debug files of a package have in common into one more file. */
#ifndef BINARY_DWARF_SHARED_FILE_H
#define BINARY_DWARF_SHARED_FILE_H

#include "binary/binary.h"

struct shared_file {
	const char *link; /* its path as the debug information has it; NULL if there is none */
	struct Elf *elf;  /* NULL if it was not found. Release it with elf_end() */
};

/* Looks for the shared file of @elf, which is at @path and has the debug information of @binary. */
enum of_status shared_file_open(const struct binary *binary, struct Elf *elf, const char *path,
				struct shared_file *out, struct of_error *err);

#endif
