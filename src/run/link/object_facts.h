/* What the symbol tables of a link's objects say about the names of an order. */
#ifndef RUN_LINK_OBJECT_FACTS_H
#define RUN_LINK_OBJECT_FACTS_H

#include "base/groups.h"
#include "order/listed_names.h"
#include "run/link/toolchain.h"

struct name_facts {
	uint64_t size; /* of one of its definitions; 0 if that has none */
	bool is_defined;
	bool moves_alone; /* some section holds it and no unrelated function */
};

struct object_facts {
	const struct listed_names *names;
	struct name_facts *of_names;
	struct groups sections;	   /* by name: its indexes into `section_names` */
	text_array section_names;  /* of the sections that a name can pick */
	size_t shared_definitions; /* of listed names, in sections that hold unrelated functions */
	struct id_table unsized;   /* all functions that have code but no size, as in assembly */
	bool has_odd_sections;	   /* only a map can tell whether their names pick them */
	bool has_gcc_lto, has_bitcode;

	uint8_t *filter;
	struct arena arena;
};

/*
 * Fills in a zeroed @facts, which borrow from @names. Unless it @needs_sections, it may learn only
 * which names cannot move alone.
 */
enum of_status object_facts_read(struct object_facts *facts, const struct listed_names *names,
				 const struct link_toolchain *toolchain, bool needs_sections,
				 struct of_error *err);
void object_facts_deinit(struct object_facts *facts);

/* The index of @name among the names, or NO_INDEX. */
uint32_t object_facts_find(const struct object_facts *facts, const char *name);

#endif
