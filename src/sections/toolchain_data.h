/* The data that a compiler's own objects bring into a binary. It has no sections of its own. */
#ifndef SECTIONS_TOOLCHAIN_DATA_H
#define SECTIONS_TOOLCHAIN_DATA_H

#include "binary/data.h"

/*
 * Points *@is_toolchain at a flag for each of the @objects of @binary, to be freed on failure too.
 * It is set if an installed object defines one of the same name and size.
 */
enum of_status toolchain_find_data(const struct binary *binary, const data_object_array *objects,
				   bool **is_toolchain, struct of_error *err);

#endif
