/* The names that a report shows for symbols, each demangled at most once. */
#ifndef ANALYSIS_SHOWN_NAMES_H
#define ANALYSIS_SHOWN_NAMES_H

#include "trace/catalog.h"

struct shown_names {
	const struct catalog *catalog; /* these two are the members to set */
	bool demangles;

	text_array by_symbol;
	struct arena arena;
	text_buffer scratch;
};

/* *@name lasts as long as @names and its catalog. */
enum of_status shown_name(struct shown_names *names, uint32_t symbol, const char **name,
			  struct of_error *err);
void shown_names_deinit(struct shown_names *names);

#endif
