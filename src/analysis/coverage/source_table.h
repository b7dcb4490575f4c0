/*
 * The functions of the source, each joined from all its copies in all covered modules: instances of
 * a template, clones, the copies of each unit, and inlined copies.
 */
#ifndef ANALYSIS_COVERAGE_SOURCE_TABLE_H
#define ANALYSIS_COVERAGE_SOURCE_TABLE_H

#include "analysis/coverage/coverage.h"

struct source_entry {
	struct source_position source;
	uint32_t column;	       /* 0 if it is not known */
	uint32_t newest_share;	       /* its share in the latest module that has one */
	enum run_state state;	       /* of all its copies */
	enum run_state state_in_tests; /* of those in test programs */
	bool ran_inlined;
};

/* The copies that one module has of one function. */
struct source_share {
	uint32_t entry, module;
	uint64_t size;
	enum run_state state;
};

struct source_table {
	ARRAY(struct source_entry) entries;
	struct binary *names;		   /* its functions are those entries, with no address */
	ARRAY(struct source_share) shares; /* by module */
	/* By module and function of its binary: the entry that it is a copy of, or NO_INDEX. */
	uint32_t **entry_of;
	struct arena arena;
};

/*
 * The modules' states must be complete. In the source unit, a function with no debug information
 * is an entry too, together with its clones.
 */
enum of_status source_table_make(struct coverage *coverage, struct source_table **out,
				 struct of_error *err);
void source_table_free(struct source_table *table);
DEFINE_AUTO(source_table)

#endif
