/* libdwarf behind one face, for its 2021 release and for version 0.x and later. */
#ifndef BINARY_DWARF_DEBUG_INFO_H
#define BINARY_DWARF_DEBUG_INFO_H

#include <dwarf.h>

#include "binary/binary.h"
#include "binary/dwarf/debug_sections.h"

/* How the text starts that libdwarf gives for a string of a shared file that it does not have. */
#define LIBDWARF_PLACEHOLDER "<DW_FORM_"

struct debug_info {
	const char *path;
	struct debug_sections sections;
	Dwarf_Debug dwarf; /* NULL if libdwarf could not open the file */
	Dwarf_Error error; /* give its address to libdwarf, and the result to debug_info_found() */
	char damage[200];  /* the first thing that could not be read, or "" */
	bool ran_out_of_memory;

	struct debug_info *shared; /* see shared_file.h; NULL if there is none */
	struct debug_info *owner;  /* in a shared file, the one that refers to it */
	const char *missing_link;  /* the path of a shared file that was not found */
};

/* The file with the debug information: the debug file, or the binary. NULL if neither has any. */
const char *debug_info_path(const struct binary *binary);

/* Fills in a zeroed @info, which must not move, for a @binary that has such a file. */
enum of_status debug_info_open(struct debug_info *info, const struct binary *binary,
			       struct of_error *err);
void debug_info_deinit(struct debug_info *info);

/* Whether a call of libdwarf gave an answer. An error is noted, and counts as no answer. */
bool debug_info_found(struct debug_info *info, int result);
void debug_info_note_damage(struct debug_info *info, const char *what);

bool debug_info_is_incomplete(const struct debug_info *info);
/* Fails if memory ran out, and warns if damage may have cost some of @what. */
enum of_status debug_info_conclude(const struct debug_info *info, const char *what,
				   const struct warnings *warnings, struct of_error *err);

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
/* If @attribute is an offset from the start of the entry's code, this sets only *@offset. */
bool entry_address(struct debug_info *info, Dwarf_Die entry, unsigned attribute, uint64_t *out,
		   uint64_t *offset);

/* A key stands for an entry, in a file or in its shared file. Keys rise in the order of a walk. */
uint64_t entry_key(struct debug_info *info, Dwarf_Die entry);
uint64_t entry_unit_key(struct debug_info *info, Dwarf_Die entry);
bool entry_reference(struct debug_info *info, Dwarf_Die entry, unsigned attribute, uint64_t *key);
/* The entry with this key, or NULL. *@info becomes the file that it is in. */
Dwarf_Die debug_info_entry(struct debug_info **info, uint64_t key);

struct address_range {
	uint64_t start, end;
};

typedef ARRAY(struct address_range) address_range_array;

/* Replaces the content of @ranges with the code of @entry, which belongs to @unit. */
enum of_status entry_ranges(struct debug_info *info, Dwarf_Die unit, Dwarf_Die entry,
			    address_range_array *ranges, struct of_error *err);

#endif
