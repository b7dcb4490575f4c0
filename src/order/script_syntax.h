/*
 * GNU ld's scripts and ordering files, whole or as a fragment to include. The entries are the
 * `.text.` sections between parentheses. Everything else in a script is passed over.
 */
#ifndef ORDER_SCRIPT_SYNTAX_H
#define ORDER_SCRIPT_SYNTAX_H

#include "names/list.h"

struct script_scanner {
	struct list_reader *reader; /* the only member to set */
	bool has_braces;	    /* a whole script, and no list of statements */
	text_buffer word;

	/* The open statement. */
	uint32_t statement; /* counted from 1 */
	uint64_t statement_line;
	size_t depth;
	bool is_expression;
	bool is_of_start_file; /* `*crt1.o(...)` */
};

/* Whether a file that starts with @line is a script. */
bool script_starts_with(const char *line);
/* Whether @line is for script_next_section(). People add names to statements, and the reverse. */
bool script_has_line(const struct script_scanner *scanner, bool is_in_list, const char *line);

/* Moves *@line past its next section of code. *@section is NULL at the end of the line. */
enum of_status script_next_section(struct script_scanner *scanner, char **line, char **section,
				   struct of_error *err);
enum of_status script_finish(const struct script_scanner *scanner, struct of_error *err);

#endif
