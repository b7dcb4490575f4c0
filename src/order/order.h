/* An order file as a list of entries, whatever its spelling. */
#ifndef ORDER_ORDER_H
#define ORDER_ORDER_H

#include "base/arena.h"
#include "names/list.h"

#define ORDER_ENTRY_LIMIT 100000000

enum order_syntax {
	ORDER_LIST,   /* one name a line: portable, gold, lld or Apple */
	ORDER_SCRIPT, /* statements of GNU ld */
};

struct order_entry {
	struct list_entry written;
	uint64_t line;
	uint32_t statement; /* shared by the sections of one script statement; 0 in a list */
};

#define DATA_PREFIX ".rodata."

/* `.rodata.NAME`; see data.h. */
struct data_line {
	const char *name;
	uint64_t line;
};

struct order {
	const char *path;
	/* Repeats are included. Patterns that catch all remaining code are not. */
	ARRAY(struct order_entry) entries;
	ARRAY(struct data_line) data;
	enum order_syntax syntax;
	bool has_catch_all; /* such as gold's final `.text*` */
	struct arena arena;
};

enum of_status order_read(const char *path, struct order **out, struct of_error *err);
enum of_status order_parse(struct input *input, struct order **out, struct of_error *err);
void order_free(struct order *order);
DEFINE_AUTO(order)

#endif
