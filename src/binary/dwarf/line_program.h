/* Facts about a line program that libdwarf does not give, or gives wrongly. */
#ifndef BINARY_DWARF_LINE_PROGRAM_H
#define BINARY_DWARF_LINE_PROGRAM_H

#include "binary/dwarf/debug_info.h"

/* The version of the program at @offset in .debug_line, or 0. libdwarf would run it to tell. */
unsigned line_program_version(struct debug_info *info, uint64_t offset);

/*
 * Whether libdwarf may be given the program of @unit; if not, the damage is noted. Version 20210528
 * follows a wild pointer if a DWARF 5 header describes directories or files without their paths.
 */
bool line_program_is_sound(struct debug_info *info, Dwarf_Die unit);

/*
 * Sets the flags of those rows, out of @count, that come before their sequence names a file. Their
 * file is number 1, but in DWARF 5 libdwarf 20210528 says 0, as for rows that do name file 0.
 */
void line_program_find_initial_rows(struct debug_info *info, uint64_t offset, bool *is_initial,
				    size_t count);

#endif
