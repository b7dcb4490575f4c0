#ifndef BINARY_DWARF_RANGE_TABLES_H
#define BINARY_DWARF_RANGE_TABLES_H

#include <stdbool.h>

#include "binary/dwarf/cursor.h"

/*
 * Whether the headers and offsets in .debug_rnglists make sense. libdwarf 20210528 frees memory
 * twice if a header does not, and follows an offset wherever it leads.
 */
bool range_tables_are_sound(struct cursor section);

#endif
