/* A link map (-Wl,-Map,FILE): the input sections of a link, as the linker lists them. */
#ifndef LINKER_MAP_H
#define LINKER_MAP_H

#include "base/input.h"
#include "binary/binary.h"
#include "linker/linker.h"

struct map_row {
	const char *name;
	const char *object; /* `a.o` or `lib.a(a.o)` */
	uint64_t address, size;
	uint32_t name_id; /* of code in a map; otherwise NO_INDEX */
};

typedef ARRAY(struct map_row) map_row_array;

struct link_map {
	const char *path;
	const struct linker *linker;
	map_row_array code, data; /* by rising address; none is empty */
	struct id_table names;
	index_array name_counts; /* by name id: how many sections have it */
	/* What follows `.text.` and its prefix, for dropped sections. lld and mold list none. */
	struct id_table discarded;
	struct id_table empty; /* the full names of function sections with no code */
	struct arena arena;
};

enum of_status link_map_read(const char *path, struct link_map **out, struct of_error *err);
enum of_status link_map_parse(struct input *input, struct link_map **out, struct of_error *err);
void link_map_free(struct link_map *map);
DEFINE_AUTO(link_map)

/* The row of code that holds @address, or NULL. */
const struct map_row *link_map_find(const struct link_map *map, uint64_t address);

/* What compilers put before a function's name to make its section's. Plain `.text.` is first. */
extern const char *const function_section_prefixes[5];

#endif
