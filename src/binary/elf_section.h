/* Sections that are known by name: those of debug information, and the link to a debug file. */
#ifndef BINARY_ELF_SECTION_H
#define BINARY_ELF_SECTION_H

#include <gelf.h>
#include <stdbool.h>

/* The first section called @name that has content, or NULL. */
Elf_Scn *elf_section_find(Elf *elf, const char *name, GElf_Shdr *header);

bool elf_has_dwarf(Elf *elf);

/* A number of @size bytes, at most 8, in the byte order of @elf. */
uint64_t elf_read_number(Elf *elf, const uint8_t *bytes, size_t size);

#endif
