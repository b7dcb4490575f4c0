/* Joins a link map to its binary: where a function came from, and so whether it can move. */
#ifndef LINKER_ORIGIN_H
#define LINKER_ORIGIN_H

#include "linker/map.h"

enum mobility {
	MOBILITY_UNKNOWN,     /* the map does not hold the function */
	MOBILITY_FREE,	      /* the name of its section moves it, and only its namesakes */
	MOBILITY_BY_SYMBOL,   /* alone in a section with a common name, which only lld can pick */
	MOBILITY_INITIALISER, /* in plain `.text.startup`, which moves as a whole */
	MOBILITY_SHARED,      /* its section holds other functions too */
	MOBILITY_PINNED,      /* in a section such as `.init`, which must stay out of `.text` */
};

struct origin {
	const struct input_section *section; /* NULL for MOBILITY_UNKNOWN */
	enum mobility mobility;
};

/* @function belongs to @binary, which @map describes. */
struct origin origin_of(const struct link_map *map, const struct binary *binary,
			const struct function *function);

/* Reads a map, and fails if it comes from another link than @binary does. */
enum of_status link_map_read_for(const char *path, const struct binary *binary,
				 struct link_map **out, struct of_error *err);

/* The start-up objects and libraries that come with a compiler, which users do not rebuild. */
bool object_is_from_toolchain(const char *object);

/* The prefixes that compilers put between `.text.` and a function's name, "" first. */
extern const char *const section_prefixes[5];

#endif
