#ifndef BINARY_DEMANGLE_H
#define BINARY_DEMANGLE_H

#include "base/text.h"

/*
 * The readable form of a C++ or Rust @name, held in @buffer until its next use. It is @name itself
 * if that is not mangled or cannot be expanded.
 */
const char *demangle(const char *name, text_buffer *buffer);

#endif
