/* Finds the place for ordered code in a user's own linker script. */
#ifndef LINKER_SCRIPT_H
#define LINKER_SCRIPT_H

#include <stdbool.h>
#include <stddef.h>

/* A stretch of a script's text. */
struct script_text {
	const char *start;
	size_t length;
};

struct script_outline {
	bool only_inserts; /* it adds to the default script, and does not replace it */
	bool has_regions;  /* it has a MEMORY command */
	bool takes_code;   /* some statement names `.text` sections */
	bool has_place;
	/*
	 * The offset of the statement that takes `*(.text.*)`, or of those just before it that take
	 * the compilers' hot and cold groups. What the script pins, and its symbols, stay put.
	 */
	size_t place;
	struct script_text excluded_files; /* those that the statement leaves out; may be empty */
	struct script_text passed;	   /* from the place to the statement */
	bool is_plain; /* one `*(.text .text.*)` at the place would take nothing from elsewhere */
};

struct script_outline script_outline_of(const char *text);

/* Whether a statement that the place is ahead of picks out this input @section. */
bool script_pins_section(const struct script_outline *outline, const char *section);

/* Finds the first INCLUDE in @text: the whole @command, and the @file that it names. */
bool script_find_include(const char *text, struct script_text *command, struct script_text *file);

#endif
