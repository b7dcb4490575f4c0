/* A module, which is one file of code in a trace, and how alike two of them are. */
#ifndef BINDER_MODULE_H
#define BINDER_MODULE_H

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
	uint32_t *symbol_by_function; /* the catalog's cache for that */
};

/* MODULE_LIBRARY if @path is named as a shared object is, and otherwise 0. */
unsigned module_flags_of_path(const char *path);
/* The same for a profiler, whose paths also stand for the kernel and for code with no file. */
unsigned module_flags_of_profiled_path(const char *path);

/* Whether the user means this module: it matches the pattern, or there is nothing to compare. */
bool module_matches(const struct module *module, const char *pattern);

/* Whether the module's addresses hold in @binary. */
bool module_is_build(const struct module *module, const struct binary *binary);

/* Whether two files are the same module, by rising certainty. Only the last is proof. */
enum likeness {
	ALIKE_IN_NOTHING,
	ALIKE_IN_STEM, /* libz.so.1.2 and libz.so.1.3; app, app.traced and app-2.1 */
	ALIKE_IN_NAME, /* and 1 more for each directory that the ends of the paths share */
	ALIKE_IN_PATH = 1 << 16,
	ALIKE_IN_BUILD,
};

unsigned module_likeness(const struct module *module, const struct module *other);
unsigned module_likeness_to(const struct module *module, const struct binary *binary);

/* The functions of a module that ran, and those of them that some binary has too. */
struct overlap {
	size_t ran, found;
	size_t own_ran, own_found; /* without those that any program has */
};

void overlap_add(struct overlap *overlap, const struct function *function, bool is_found);

/* A guess, for a binary with another name: whether it is built from the module's source. */
bool module_has_source_of(const struct module *module, const struct binary *binary,
			  const struct overlap *overlap);

#endif
