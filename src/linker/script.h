/*
 * Finds the place for ordered code in a linker script. The catch-all is the first statement that
 * would take an ordinary function of any object, however it is spelt. The order goes before it, or
 * before the statements just ahead of it that take the compilers' groups, such as `.text.hot.*`.
 * What the script pins stays put, and so does code between the symbols that enclose it.
 */
#ifndef LINKER_SCRIPT_H
#define LINKER_SCRIPT_H

#include "linker/script_token.h"

struct script_outline {
	bool only_inserts; /* it adds to the default script, and does not replace it */
	bool has_regions;  /* it has a MEMORY command */
	bool names_inputs; /* with INPUT or GROUP */
	bool has_place;
	size_t place;		   /* an offset into the text */
	struct script_text passed; /* from the place to the catch-all */
	bool passes_pins;	   /* that stretch picks out some code */

	/* The catch-all: */
	struct script_text statement, files;
	struct script_text excluded_files; /* may be empty */
	bool is_kept;			   /* from --gc-sections */
	bool has_more_conditions;	   /* than `files` and `excluded_files` say */
};

struct script_outline script_outline_of(const char *text);

/* Whether a statement at the place may take this input @section from the one that has it now. */
bool script_may_move(const struct script_outline *outline, const char *section);

/* Finds the first INCLUDE in @text: the whole @command, and the @file that it names. */
bool script_find_include(const char *text, struct script_text *command, struct script_text *file);

/* Whether @text assigns to the symbol @name. */
bool script_defines(const char *text, const char *name);

#endif
