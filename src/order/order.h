/* An order file as a list of entries, whatever its spelling. */
#ifndef ORDER_ORDER_H
#define ORDER_ORDER_H

#include "base/arena.h"
#include "base/array.h"
#include "base/input.h"

#define ORDER_ENTRY_LIMIT 100000000

enum order_syntax {
	ORDER_LIST,   /* one name a line: portable, gold, lld or Apple */
	ORDER_SCRIPT, /* statements of GNU ld */
};

struct order_entry {
	/*
	 * Without quotes, escapes, a comment, an object file or a leading `.text.`. It may still
	 * start with `hot.`.
	 */
	const char *name;
	const char
		*literal; /* the name if what looks like an escape or a comment is none; or NULL */
	uint64_t line;
	uint32_t statement; /* shared by the sections of one script statement; 0 in a list */
	bool is_section;    /* it was written with `.text.` */
	bool is_pattern;    /* it has wildcards, and so keeps its escapes */
};

struct order {
	const char *path;
	/* Repeats are included. Patterns that catch all remaining code are not. */
	ARRAY(struct order_entry) entries;
	enum order_syntax syntax;
	bool has_catch_all; /* such as gold's final `.text*` */
	struct arena arena;
};

enum of_status order_read(const char *path, struct order **out, struct of_error *err);
enum of_status order_parse(struct input *input, struct order **out, struct of_error *err);
void order_free(struct order *order);
DEFINE_AUTO(order)

#endif
