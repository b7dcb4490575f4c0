/* Code that no ELF file describes: the fixed pages of ARM Linux, and dex files. */
#ifndef TRACE_QTRACE_LISTED_CODE_H
#define TRACE_QTRACE_LISTED_CODE_H

#include "trace/catalog.h"
#include "trace/qtrace/place.h"

#define FIXED_PAGE_COUNT 3

struct fixed_page {
	const char *path;
	uint32_t start, end;
	enum zone zone;
	const struct function *functions; /* an address is an offset from the start */
	size_t function_count;
};

extern const struct fixed_page fixed_pages[FIXED_PAGE_COUNT];

/* A binary of these functions, all in @arena. It can be searched by address, but not by name. */
enum of_status listed_code_binary(struct arena *arena, const char *path,
				  const struct function *functions, size_t count,
				  const struct binary **out, struct of_error *err);

#endif
