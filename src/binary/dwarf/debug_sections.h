/*
 * The sections that libdwarf is given, in place of the file. So it reads the very file that the
 * symbols came from, unpacks nothing itself, and never loads the large sections about variables.
 */
#ifndef BINARY_DWARF_DEBUG_SECTIONS_H
#define BINARY_DWARF_DEBUG_SECTIONS_H

#include <libdwarf.h>
#include <stdbool.h>

#include "binary/dwarf/cursor.h"
#include "binary/unpack.h"

#ifdef DW_LIBDWARF_VERSION_MAJOR
#define LIBDWARF_IS_OLD 0
typedef Dwarf_Obj_Access_Interface_a libdwarf_access;
#else
#define LIBDWARF_IS_OLD 1
typedef Dwarf_Obj_Access_Interface libdwarf_access;
#endif

enum debug_section {
	DEBUG_NONE, /* libdwarf expects ELF's empty first section */
	DEBUG_INFO,
	DEBUG_ABBREV,
	DEBUG_STR,
	DEBUG_STR_OFFSETS,
	DEBUG_ADDR,
	DEBUG_LINE,
	DEBUG_LINE_STR,
	DEBUG_RANGES,
	DEBUG_RNGLISTS,
	DEBUG_SECTION_COUNT
};

/* It must not move while libdwarf has it. */
struct debug_sections {
	Elf *elf;
	Elf_Scn *found[DEBUG_SECTION_COUNT]; /* NULL if there is none; set it so to hide one */
	struct section_content content[DEBUG_SECTION_COUNT]; /* once it has been needed */
	const char *damaged;				     /* the name of one, or NULL */
	bool ran_out_of_memory;
	struct arena arena;
	libdwarf_access access;
};

/* Fills in zeroed @sections. @elf must outlive them. */
void debug_sections_init(struct debug_sections *sections, Elf *elf);
void debug_sections_deinit(struct debug_sections *sections);

/* It is empty if the section is missing or cannot be read. */
struct cursor debug_sections_read(struct debug_sections *sections, enum debug_section which);

#endif
