/* The constructors that may share a section, as far as a binary alone can tell. */
#ifndef ANALYSIS_CHECK_CONSTRUCTORS_H
#define ANALYSIS_CHECK_CONSTRUCTORS_H

#include "binary/binary.h"

/* Sets @grouped, zeroed and by function, for those in `.init_array` that lie beside another. */
void find_grouped_constructors(const struct binary *binary, bool *grouped);

#endif
