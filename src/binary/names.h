/* What compilers and linkers say through the shape of a symbol's name. */
#ifndef BINARY_NAMES_H
#define BINARY_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* The length of @name without its stacked compiler suffixes: 1 for `f.constprop.0.isra.0`. */
size_t name_family_length(const char *name);

/* For `f.cold` or `f.cold.1`, the length of `f`; for any other name, 0. */
size_t name_parent_length(const char *name);

/* A range thunk, a veneer or a named PLT entry. */
bool name_is_linker_stub(const char *name);

/* ARM's and RISC-V's `$x` and `$d`, and the assembler's `.L` labels. */
bool name_is_mapping_symbol(const char *name);

#endif
