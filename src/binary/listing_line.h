/* One line of an nm listing. */
#ifndef BINARY_LISTING_LINE_H
#define BINARY_LISTING_LINE_H

#include <stdbool.h>
#include <stdint.h>

enum listing_line_kind {
	LISTING_SYMBOL,
	LISTING_FILE_NAME, /* the heading of one file's symbols */
	LISTING_NOTHING,   /* blank, a caption, a comment or an undefined symbol */
	LISTING_UNREADABLE,
};

/* What SysV style adds. The other styles leave it to the letter. */
enum listed_type {
	LISTED_BY_LETTER,
	LISTED_FUNCTION,
	LISTED_UNTYPED,
	LISTED_DATA,
};

struct listed_symbol {
	const char *name;
	uint64_t address, size;
	char letter;
	enum listed_type type;
};

/* For LISTING_SYMBOL, fills in @symbol, whose name points into @line. It changes @line. */
enum listing_line_kind listing_line_parse(char *line, struct listed_symbol *symbol);

#endif
