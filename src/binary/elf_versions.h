/*
 * GNU ld writes `f@V1` and `f@@V2` into the symbol table. gold, mold and some versions of lld write
 * `f` for both, and only the dynamic symbols say which is which.
 */
#ifndef BINARY_ELF_VERSIONS_H
#define BINARY_ELF_VERSIONS_H

#include "binary/builder.h"

/* Adds GNU ld's spelling as an alias to each function that has more than a default version. */
enum of_status elf_add_versioned_names(struct binary *binary, code_symbol_array *symbols,
				       struct of_error *err);

#endif
