/* Finds the sections of an ELF file by name or by type. */
#ifndef BINARY_ELF_SECTION_H
#define BINARY_ELF_SECTION_H

#include <gelf.h>
#include <stdbool.h>

/* The first section called @name that has content, or NULL. */
Elf_Scn *elf_section_find(Elf *elf, const char *name, GElf_Shdr *header);

/* The next section of this SHT_ type after @section, which is NULL at first; or NULL. */
Elf_Scn *elf_section_next(Elf *elf, Elf_Scn *section, unsigned type, GElf_Shdr *header);

/* Whether there is a section called @name with @text in it. A NULL @text asks only for the section.
 */
bool elf_section_has_text(Elf *elf, const char *name, const char *text);

bool elf_has_dwarf(Elf *elf);

/* A number of @size bytes, at most 8, in the byte order of @elf. */
uint64_t elf_read_number(Elf *elf, const uint8_t *bytes, size_t size);

#endif
