/* The two syntaxes of order files. Only order.c and their readers include this. */
#ifndef ORDER_SYNTAX_H
#define ORDER_SYNTAX_H

#include "order/order.h"

struct order_parser {
	struct order *order;
	struct input *input;
	uint64_t comment_line; /* where the open block comment began, or 0 */
	bool has_braces;       /* a whole script, and no list of statements */

	/* The open statement of a script. */
	uint32_t statement;
	uint64_t statement_line;
	size_t first_entry;
	size_t depth;
	bool is_expression;
	bool is_of_start_file; /* `*crt1.o(...)` */
	bool catches_all;
};

/* Each takes one trimmed line, and may change it. */
enum of_status list_take_line(struct order_parser *parser, char *line, struct of_error *err);
enum of_status script_take_line(struct order_parser *parser, char *line, struct of_error *err);
enum of_status script_finish(const struct order_parser *parser, struct of_error *err);

/* Whether a file that starts with @line is a script. */
bool script_starts_with(const char *line);
/* Whether @line is for script_take_line(). People add names to statements, and the reverse. */
bool script_has_line(const struct order_parser *parser, const char *line);

/* Moves past white space and block comments, which may have begun on an earlier line. */
char *parser_skip_comments(struct order_parser *parser, char *text);

/*
 * Adds a symbol or section, unless it is a catch-all. @written is the same with what was taken for
 * a comment, or NULL.
 */
enum of_status parser_add(struct order_parser *parser, const char *text, const char *written,
			  struct of_error *err);

#endif
