/*
 * The modules and functions that traces speak of. Events name them by their index here, and one
 * catalog serves all the traces of a command, so the same function has the same index in each.
 */
#ifndef TRACE_CATALOG_H
#define TRACE_CATALOG_H

#include "base/text.h"
#include "binary/binary.h"

enum module_flag {
	MODULE_KERNEL = 1 << 0,
	MODULE_LIBRARY = 1 << 1,
	MODULE_NO_FILE = 1 << 2, /* no ELF file stands behind it: a vector page, a dex file */
	MODULE_UNNAMED = 1 << 3, /* the format does not say which file a function is in */
};

/* The paths of code whose file the format does not name. */
#define UNNAMED_OBJECT "(unknown)"
#define UNNAMED_KERNEL "(kernel)"
#define PERF_KERNEL "[kernel.kallsyms]"

struct module {
	const char *path;     /* as the traced system knew it */
	const char *build_id; /* or NULL */
	unsigned flags;
	uint32_t first_copy;	      /* the first module with its build id; often itself */
	const struct binary *binary;  /* set when a reader looks addresses up in it */
	uint32_t *symbol_by_function; /* a cache for that */
};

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

	struct id_table module_ids, symbol_ids, binary_ids, readable_ids, build_ids;
	index_array module_by_build;
	ARRAY(struct opened_binary) binaries;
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
/* A function of the module's binary, by index. A fragment gives its parent. */
enum of_status catalog_add_function(struct catalog *catalog, uint32_t module, uint32_t function,
				    uint32_t *symbol, struct of_error *err);
/* The function that holds a link address; failing that, a CODE_UNKNOWN named after the address. */
enum of_status catalog_add_address(struct catalog *catalog, uint32_t module, uint64_t address,
				   uint32_t *symbol, struct of_error *err);

/* For a module whose format has no build ids: its file has this one. Call it before any symbol. */
enum of_status catalog_join_copies(struct catalog *catalog, uint32_t module, const char *build_id,
				   struct of_error *err);
/* Gives a module the binary to look addresses up in, which must outlive the catalog. */
enum of_status catalog_attach(struct catalog *catalog, uint32_t module, const struct binary *binary,
			      struct of_error *err);
/* Opens a binary that lives as long as the catalog. Asking for the same path again costs nothing.
 */
enum of_status catalog_open_binary(struct catalog *catalog, const char *path,
				   const struct binary_options *options, const struct binary **out,
				   struct of_error *err);
/* The same for a file that may be of no use: *@out is then NULL, which is remembered too. */
enum of_status catalog_try_binary(struct catalog *catalog, const char *path,
				  const struct binary_options *options, const struct binary **out,
				  struct of_error *err);

/* The demangled names of @binary, which are worked out once for all traces. */
enum of_status catalog_readable_names(struct catalog *catalog, const struct binary *binary,
				      const struct readable_names **out, struct of_error *err);

static inline const struct module *catalog_module_of(const struct catalog *catalog, uint32_t symbol)
{
	return &catalog->modules.items[catalog->symbols.items[symbol].module];
}

/* MODULE_LIBRARY if @path is named as a shared object is, and otherwise 0. */
unsigned module_flags_of_path(const char *path);
/* The same for a profiler, whose paths also stand for the kernel and for code with no file. */
unsigned module_flags_of_profiled_path(const char *path);

/* Whether the module's addresses hold in @binary. */
bool module_is_build(const struct module *module, const struct binary *binary);

#endif
