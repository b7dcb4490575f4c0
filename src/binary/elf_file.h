/* Reads an ELF file of any class, byte order and machine, through libelf. */
#ifndef BINARY_ELF_FILE_H
#define BINARY_ELF_FILE_H

#include "binary/binary.h"

bool elf_file_is_at(const char *path);
/* Maps the file. Release *@out with elf_end(). */
enum of_status elf_file_open(const char *path, struct Elf **out, struct of_error *err);

/* The build id in hex, or NULL if there is none. */
enum of_status elf_file_build_id(struct Elf *elf, struct arena *arena, const char **out,
				 struct of_error *err);

/* Fills in the machine, build id, segments and sections from binary->elf. */
enum of_status elf_file_read_layout(struct binary *binary, struct of_error *err);

bool elf_file_has_symbols(struct Elf *elf);

/* Fills in the functions and markers from @elf, which must stay open as long as the binary. */
enum of_status elf_file_read_symbols(struct binary *binary, struct Elf *elf, struct of_error *err);

#endif
