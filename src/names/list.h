/*
 * The lines of any list of names: an order file, the file of --require, a trace by names. A name is
 * a symbol, a section, Apple's `[ARCHITECTURE:][OBJECT.o:]SYMBOL` or BOLT's `SYMBOL[/FILE]/NUMBER`.
 */
#ifndef NAMES_LIST_H
#define NAMES_LIST_H

#include "base/input.h"
#include "base/text.h"

struct list_reader {
	struct input *input;   /* these two are the members to set */
	bool gives_remarks;    /* lines that start with `#` are given too */
	uint64_t comment_line; /* where the open block comment began, or 0 */
	text_buffer literal;
};

/* Its strings last until the next line is read. */
struct list_entry {
	/*
	 * Without escapes, a comment, an object file or a leading `.text.`, though it may still
	 * start with `hot.`. NULL if the line names nothing.
	 */
	const char *name;
	/* The name if what looks like an escape or a comment is none; or NULL. */
	const char *literal;
	bool is_section;   /* it was written with `.text.` */
	bool is_pattern;   /* it has wildcards, and so keeps its escapes */
	bool is_catch_all; /* such as gold's final `.text*`; it has no name */
};

/* The names that exist, which settle what an entry means where its spelling does not. */
struct known_names {
	bool (*has)(void *context, const char *name);
	void *context;
};

void list_reader_deinit(struct list_reader *reader);

/* The next line that is neither blank nor a comment, trimmed; NULL at the end. */
enum of_status list_next_line(struct list_reader *reader, char **line, struct of_error *err);
/* Moves past white space and block comments, which may have begun on an earlier line. */
char *list_skip_comments(struct list_reader *reader, char *text);
/* Where a comment starts in @line, or NULL. After a name it follows white space. */
char *list_find_comment(char *line);

/* Each may change its text. A word has no comment and no object file. */
enum of_status list_read_line(struct list_reader *reader, char *line, struct list_entry *entry,
			      struct of_error *err);
enum of_status list_read_word(struct list_reader *reader, char *word, struct list_entry *entry,
			      struct of_error *err);

/* The symbol that @entry stands for: `f` for `.text.hot.f`, unless `hot.f` is @known. */
const char *list_entry_symbol(const struct list_entry *entry, const struct known_names *known);

#endif
