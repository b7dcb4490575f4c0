/* libdwarf behind one face, for its 2021 release and for version 0.x and later. */
#ifndef BINARY_DWARF_DEBUG_INFO_H
#define BINARY_DWARF_DEBUG_INFO_H

#include <dwarf.h>
#include <libdwarf.h>
#include <stdbool.h>

#include "base/array.h"

#ifdef DW_LIBDWARF_VERSION_MAJOR
#define LIBDWARF_IS_OLD 0
#else
#define LIBDWARF_IS_OLD 1
#endif

struct debug_info {
	const char *path;
	int descriptor;
	Dwarf_Debug dwarf; /* NULL if libdwarf could not open the file */
	Dwarf_Error error; /* give its address to libdwarf, and the result to debug_info_found() */
	char damage[200];  /* the first thing that could not be read, or "" */
	bool ran_out_of_memory;
	struct Elf *elf; /* a handle of its own, since unpacking a section changes it */
};

/* Fills in a zeroed @info. */
enum of_status debug_info_open(struct debug_info *info, const char *path, struct of_error *err);
void debug_info_deinit(struct debug_info *info);

/* Whether a call of libdwarf gave an answer. An error is noted, and counts as no answer. */
bool debug_info_found(struct debug_info *info, int result);
void debug_info_note_damage(struct debug_info *info, const char *what);

/* libdwarf's entry, for AUTO(). */
void entry_free_at(Dwarf_Die *entry);

/* The root entry of the next compilation unit, or NULL after the last. */
Dwarf_Die debug_info_next_unit(struct debug_info *info);

/* These return 0, NULL or false if the entry has no such thing. */
unsigned entry_version(Dwarf_Die entry);
unsigned entry_tag(struct debug_info *info, Dwarf_Die entry);
bool entry_has(struct debug_info *info, Dwarf_Die entry, unsigned attribute);
const char *entry_text(struct debug_info *info, Dwarf_Die entry, unsigned attribute);
bool entry_number(struct debug_info *info, Dwarf_Die entry, unsigned attribute, uint64_t *out);
/* The entry that @attribute refers to, if it is in this file. */
Dwarf_Die entry_follow(struct debug_info *info, Dwarf_Die entry, unsigned attribute);

struct address_range {
	uint64_t start, end;
};

typedef ARRAY(struct address_range) address_range_array;

/* Replaces the content of @ranges with the code of @entry, which belongs to @unit. */
enum of_status entry_ranges(struct debug_info *info, Dwarf_Die unit, Dwarf_Die entry,
			    address_range_array *ranges, struct of_error *err);

#endif
