/*
 * The modules and functions that traces speak of. Events name them by their index here, and one
 * catalog serves all the traces of a command, so the same function has the same index in each.
 */
#ifndef TRACE_CATALOG_H
#define TRACE_CATALOG_H

#include "base/text.h"
#include "binder/binder.h"

/* A function of some module. It stands on its own: the binary may be gone. */
struct symbol {
	uint32_t module;
	uint32_t first_copy;	  /* the same function in the first copy of its module */
	uint32_t follower;	  /* a guess at the symbol that is asked for next */
	struct function function; /* never a fragment */
};

/* A zeroed catalog is empty. Adding moves the arrays, but not the strings. */
struct catalog {
	ARRAY(struct module) modules;
	ARRAY(struct symbol) symbols;
	struct binder binder; /* it has the modules' files */

	struct id_table module_ids, symbol_ids, readable_ids, build_ids;
	index_array module_by_build;
	ARRAY(struct readable_names *) readable_names;
	struct arena arena;
	text_buffer key;
	uint32_t latest_symbol;
};

void catalog_deinit(struct catalog *catalog);

/* Each of the catalog_add functions finds what is already there, and copies what it adds. */
enum of_status catalog_add_module(struct catalog *catalog, const char *path, const char *build_id,
				  unsigned flags, uint32_t *module, struct of_error *err);
enum of_status catalog_add_symbol(struct catalog *catalog, uint32_t module,
				  const struct function *function, uint32_t *symbol,
				  struct of_error *err);
/* For formats that give a name and no address. @file may be NULL. */
enum of_status catalog_add_name(struct catalog *catalog, uint32_t module, const char *name,
				const char *file, uint32_t *symbol, struct of_error *err);
/* The function that holds a link address; failing that, a CODE_UNKNOWN named after the address. */
enum of_status catalog_add_address(struct catalog *catalog, uint32_t module, uint64_t address,
				   uint32_t *symbol, struct of_error *err);

/* For a module whose format has no build ids: its file has this one. Call it before any symbol. */
enum of_status catalog_join_copies(struct catalog *catalog, uint32_t module, const char *build_id,
				   struct of_error *err);
/* Gives a module the binary to look addresses up in, which must outlive the catalog. */
enum of_status catalog_attach(struct catalog *catalog, uint32_t module, const struct binary *binary,
			      struct of_error *err);

/* The demangled names of @binary, which are worked out once for all traces. */
enum of_status catalog_readable_names(struct catalog *catalog, const struct binary *binary,
				      const struct readable_names **out, struct of_error *err);

static inline const struct module *catalog_module_of(const struct catalog *catalog, uint32_t symbol)
{
	return &catalog->modules.items[catalog->symbols.items[symbol].module];
}

#endif
