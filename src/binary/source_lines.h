/* Where each function of a binary is defined, according to its debug information. */
#ifndef BINARY_SOURCE_LINES_H
#define BINARY_SOURCE_LINES_H

#include "binary/binary.h"

struct source_position {
	const char *file;  /* NULL if it is not known */
	uint32_t line;	   /* 0 if it is not known */
	bool was_absolute; /* the path was, before the user had it changed */
};

/* The file with the debug information: the debug file, or the binary. NULL if neither has any. */
const char *source_lines_path(const struct binary *binary);

/*
 * Gives a position for each of the binary's functions, allocated in @arena. It is no failure if
 * there is no debug information. If that is damaged, there is a warning and what could be read.
 */
enum of_status source_lines_read(const struct binary *binary, struct arena *arena,
				 const struct warnings *warnings,
				 const struct source_position **out, struct of_error *err);

#endif
