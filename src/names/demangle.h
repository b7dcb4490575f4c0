#ifndef NAMES_DEMANGLE_H
#define NAMES_DEMANGLE_H

#include "base/text.h"

/*
 * The readable form of a C++ or Rust @name, held in @buffer until its next use. It is @name itself
 * if that is not mangled or cannot be expanded.
 */
const char *demangle(const char *name, text_buffer *buffer);

enum demangle_style {
	DEMANGLE_USUAL,
	DEMANGLE_BARE, /* C++ without parameters, qualifiers and return type */
};

/* For callers that act on the result, and so must not mistake a lack of memory for an answer. */
enum of_status demangle_as(const char *name, enum demangle_style style, text_buffer *buffer,
			   bool *expanded, struct of_error *err);

#endif
