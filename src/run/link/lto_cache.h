/*
 * Keeps the code that LTO generates in one link for the next. The order changes no code, only where
 * it goes. ThinLTO has a cache for this. gcc's plugin can keep its objects, and can be given them
 * in place of a compilation. clang's full LTO has neither.
 */
#ifndef RUN_LINK_LTO_CACHE_H
#define RUN_LINK_LTO_CACHE_H

#include "run/link/toolchain.h"

struct lto_cache {
	const char *directory; /* NULL if nothing is kept */
	const char *flag;      /* for the linker's next run; or NULL */
	const char *setting;   /* NAME=VALUE, for the environment of that run; or NULL */
	bool awaits_objects;   /* from gcc. Only a map tells their order. */
	bool has_code;
};

/* Fills in a zeroed @cache. */
enum of_status lto_cache_open(struct lto_cache *cache, const struct link_toolchain *toolchain,
			      bool has_gcc_lto, struct of_error *err);

/* Call it after each run. @map_path may be NULL. */
enum of_status lto_cache_update(struct lto_cache *cache, const struct link_toolchain *toolchain,
				const char *map_path, struct of_error *err);

#endif
