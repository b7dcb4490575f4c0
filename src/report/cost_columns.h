/* What the text of the flat profile and of the call tree share. */
#ifndef REPORT_COST_COLUMNS_H
#define REPORT_COST_COLUMNS_H

#include <inttypes.h>

#include "trace/event.h"

/* The width of a column with this heading, for counts up to @highest. */
static inline int count_column_width(const char *heading, uint64_t highest)
{
	int digits = snprintf(NULL, 0, "%" PRIu64, highest), letters = (int)strlen(heading);
	return digits > letters ? digits : letters;
}

static inline void print_count_column(FILE *file, int width, uint64_t count, bool is_known)
{
	if (is_known)
		fprintf(file, "%*" PRIu64 "  ", width, count);
	else
		fprintf(file, "%*s  ", width, "-");
}

static inline char kernel_mark(const struct module *module)
{
	return module->flags & MODULE_KERNEL ? 'k' : ' ';
}

#endif
