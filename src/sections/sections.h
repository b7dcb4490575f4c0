/*
 * The input sections of a binary: what moves, and with what. A linker moves whole input sections,
 * but a linked file no longer says what they were. This table puts them together again, once, for
 * the check, the prediction, the linkers' files and the algorithms.
 *
 * Each row says whether it is known or guessed. The evidence, strongest first, is:
 *   - a link map (map_evidence.c);
 *   - the toolchain's own objects (toolchain.c) or the link's, found in the binary byte for byte;
 *   - the address ranges in debug information, and Go's marks (ranges.c);
 *   - the ELF file's headers and its .init_array (initialisers.c).
 * Any other function is guessed to have a section of its own.
 */
#ifndef SECTIONS_SECTIONS_H
#define SECTIONS_SECTIONS_H

#include "linker/map.h"

enum section_kind {
	SECTION_OWN,	      /* named after a function, so that every linker can pick it */
	SECTION_UNNAMED,      /* one function under a common name, which only a symbol picks */
	SECTION_SHARED,	      /* several functions that have nothing to do with each other */
	SECTION_INITIALISERS, /* `.text.startup`: those of all objects move as one */
	SECTION_PINNED,	      /* such as `.init`, which must stay out of `.text` */
	SECTION_STUBS,	      /* made by the linker */
	SECTION_LARGE_MODEL,  /* `.ltext`, which lies apart from `.text` */
	SECTION_GO,	      /* laid out by Go's own linker */
	SECTION_DATA,
};

struct input_section {
	const struct map_row *origin; /* its name and object, as far as they are known; or NULL */
	uint64_t size;		      /* of code, from its first function to the end of its last */
	uint32_t first, count;	      /* its functions */
	uint32_t lead; /* bytes before it that no symbol and no alignment account for */
	uint16_t alignment;
	uint8_t kind;	       /* enum section_kind */
	bool is_known : 1;     /* otherwise its members, its kind and is_toolchain are guesses */
	bool is_toolchain : 1; /* it comes with the compiler, and users do not rebuild it */
};

struct object_search;

/* The objects that a binary was linked from. `search` gives each to object_search_run(). */
struct link_objects {
	enum of_status (*search)(const void *context, struct object_search *search,
				 struct of_error *err);
	const void *context;
};

/* What to consult beyond the ELF file and the usual libraries. Zeroed, or NULL, it is nothing. */
struct section_evidence {
	const struct link_map *map;
	/* Set it if the map is of an earlier link of the same objects, which gave this binary. */
	const struct binary *map_binary;
	const struct link_objects *objects; /* or NULL */
	bool reads_debug_information;
	bool reads_rare_libraries; /* such as the sanitizers', which are many */
};

struct sections {
	const struct binary *binary;
	const struct link_map *map; /* or NULL */
	const struct linker *linker;
	ARRAY(struct input_section) list; /* the code by rising address, and then the data */
	size_t code_count;
	uint32_t entry_point; /* a function or NO_INDEX; in a listing, a guess */

	/* By function: */
	uint32_t *section_of;
	bool *is_constructor; /* .init_array holds it */
	/* An order file cannot tell same-named statics apart, so they move together. */
	uint32_t *first_namesake;
	uint32_t *next_namesake; /* NO_INDEX after the last */

	struct arena arena;
};

/* Fills in a zeroed @sections, which borrows from @binary and the map. */
enum of_status sections_init(struct sections *sections, const struct binary *binary,
			     const struct section_evidence *evidence, struct of_error *err);
void sections_deinit(struct sections *sections);

static inline const struct input_section *section_of(const struct sections *sections,
						     uint32_t function)
{
	return &sections->list.items[sections->section_of[function]];
}

/* Whether a linker is asked to move @function when it is listed: by its symbol, or its section. */
bool sections_can_move(const struct sections *sections, uint32_t function, bool by_symbol);

/* Why code cannot be ordered, in the words that every command uses. */
struct obstacle {
	const char *cause, *way_out;
};

#define SHARED_SECTION_OBSTACLE                                                                    \
	{                                                                                          \
		"without a section of its own: built without -ffunction-sections, or written in "  \
		"assembly",                                                                        \
			"compile with -ffunction-sections; under gcc's LTO, put that on the link " \
			"line too"                                                                 \
	}
#define LARGE_MODEL_OBSTACLE                                                                       \
	{                                                                                          \
		"in .ltext, where the large code model puts code, and which orders do not reach",  \
			"compile with -mcmodel=medium or -mcmodel=small"                           \
	}
#define GO_OBSTACLE                                                                                \
	{                                                                                          \
		"Go code, which Go's own linker lays out, and which takes no order",               \
			"order only the program's C code; `orderfile coverage` works for Go too"   \
	}

/* NULL if code of this kind can move, or if there is nothing that users could do. */
const struct obstacle *section_obstacle(enum section_kind kind);

/* The size that the table gives a function: a typical one, if traces gave only its name. */
static inline uint32_t layout_size(const struct function *function)
{
	const uint32_t typical = 256;
	return !function->size		     ? typical
	       : function->size < UINT32_MAX ? function->size
					     : UINT32_MAX;
}

static inline uint64_t align_up(uint64_t address, uint64_t alignment)
{
	return (address + alignment - 1) & -alignment;
}

#endif
