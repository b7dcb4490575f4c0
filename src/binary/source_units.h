/* Which compilation unit each function of a binary is in, according to its debug information. */
#ifndef BINARY_SOURCE_UNITS_H
#define BINARY_SOURCE_UNITS_H

#include "binary/binary.h"

/*
 * Gives, for each function, the path of its unit as the compiler was given it, or NULL. They are
 * allocated in @arena. It is no failure if there is no debug information.
 */
enum of_status source_units_read(const struct binary *binary, struct arena *arena,
				 const struct warnings *warnings, const char ***out,
				 struct of_error *err);

#endif
