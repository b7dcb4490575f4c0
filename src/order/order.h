/* An order file as a list of entries, whatever its spelling. */
#ifndef ORDER_ORDER_H
#define ORDER_ORDER_H

#include "base/arena.h"
#include "base/array.h"
#include "base/input.h"

struct order_entry {
	const char *name; /* as written, less a leading `.text.`; it may still start with `hot.` */
	bool is_section;  /* it was written with `.text.` */
	uint64_t line;
};

struct order {
	const char *path;
	ARRAY(struct order_entry) entries; /* repeats included */
	struct arena arena;
};

enum of_status order_read(const char *path, struct order **out, struct of_error *err);
enum of_status order_parse(struct input *input, struct order **out, struct of_error *err);
void order_free(struct order *order);
DEFINE_AUTO(order)

/* What follows `startup.`, `hot.` or another of the compilers' section prefixes; or NULL. */
const char *order_name_without_prefix(const char *name);

#endif
