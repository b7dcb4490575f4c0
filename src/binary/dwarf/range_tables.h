#ifndef BINARY_DWARF_RANGE_TABLES_H
#define BINARY_DWARF_RANGE_TABLES_H

#include <libelf.h>
#include <stdbool.h>

/*
 * Whether the headers and offsets in .debug_rnglists make sense. libdwarf 20210528 frees memory
 * twice if a header does not, and follows an offset wherever it leads.
 */
bool range_tables_are_sound(Elf *elf);

#endif
