/* What one linker does. Each has a file of its own, and a row in linker.c. */
#ifndef LINKER_LINKER_H
#define LINKER_LINKER_H

#include "binary/binary.h"

enum entry_form {
	ENTRY_SYMBOL,	 /* parse */
	ENTRY_SECTION,	 /* .text.parse */
	ENTRY_STATEMENT, /* *(".text.parse") */
};

/* A file in which a linker takes an order. */
struct order_format {
	const char *name;     /* as typed after --linker */
	const char *template; /* see template.h; its one field is for the entries */
	enum entry_form form;
	/* For sections of data. It follows in the same file, or for a list of symbols is a script.
	 */
	const char *data_template;
};

/* The table of a link map that has one row for each section. */
struct map_columns {
	bool has_load_address, sizes_are_hex;
};

/* The options that make LLVM write a block map, and obey the block list whose path follows. */
struct block_options {
	const char *map, *list;
	const char *names; /* gives the section of each part a name of its own */
};

struct linker {
	const char *name;   /* as messages call it */
	const char *flavor; /* as in -fuse-ld=FLAVOR */

	/* A pattern for what its --version prints. */
	const char *version;
	/* The mark that it leaves in an output: a section, and text in that or NULL. */
	const char *mark_section, *mark_text;
	/* Whether no other linker's map has such a line. */
	bool (*wrote_map_line)(const char *line);
	const struct map_columns *map_columns; /* NULL for a map in the manner of GNU ld */

	/* The usual one comes first, and one with no name last. NULL if it cannot take an order. */
	const struct order_format *formats;
	/* What goes before the path of that file, ending with NULL. NULL if it is a script. */
	const char *const *list_options;

	/* What goes before the directory of a ThinLTO cache. NULL if it needs LLVM's plugin. */
	const char *cache_option;
	const struct block_options *block_options; /* likewise */

	bool has_slow_map;	 /* its cost is the square of the functions in one object */
	bool moves_by_symbol;	 /* and so moves every section that defines a listed name */
	bool takes_last_mention; /* of a name that is listed twice */
	bool may_put_order_last;
	bool may_put_order_midway; /* where calls have a short reach, to need fewer thunks */
};

/* The values of --linker, ending with NULL. The first is the portable form, which no linker has. */
extern const char *const order_format_names[];

/* These four give NULL if there is none. */
const struct order_format *order_format_find(const char *name);
const struct linker *linker_of_flavor(const char *flavor);
const struct linker *linker_of_version(const char *text);
const struct linker *linker_of_map_line(const char *line);

/* The linker that made @binary. One with no mark is taken to be from GNU ld, which leaves none. */
const struct linker *linker_of_binary(const struct binary *binary);

/* For messages: "link with A (-fuse-ld=a) or B (-fuse-ld=b)", of those that take an order. */
struct linker_advice {
	char text[256];
};

struct linker_advice linker_advice(void);

#endif
