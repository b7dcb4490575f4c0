/* What compilers and linkers say through the shape of a symbol's name. */
#ifndef NAMES_SYMBOL_H
#define NAMES_SYMBOL_H

#include <stdbool.h>
#include <stddef.h>

/* The length of @name without its stacked compiler suffixes: 1 for `f.constprop.0.isra.0`. */
size_t name_family_length(const char *name);

/* The same, also without `@VERSION`, `.localalias` and the bare `.5` of clang's full LTO. */
size_t name_base_length(const char *name);

/* The same, also without `.cold`. */
size_t name_stem_length(const char *name, bool *is_fragment);

/* Whether @name has a number that LTO deals out in link order: `f.lto_priv.0`, `f.5`. */
bool name_has_link_number(const char *name);

/* What ends a legacy Rust name: `17h`, sixteen digits and `E`. */
#define RUST_HASH_LENGTH 20

/* In the legacy or the v0 scheme, with or without suffixes. */
bool name_is_rust(const char *name);

/* The source file that clang's full LTO gives all statics. It numbers those that clash: `f.5`. */
bool name_is_full_lto_file(const char *file);

/* Whether @name is mangled as C++ or Rust does it. */
bool name_is_mangled(const char *name);

/* Whether @name is mangled in `std` or `__gnu_cxx`. */
bool name_is_of_cpp_library(const char *name);

/* A method: `-[Widget draw:]`. */
bool name_is_objective_c(const char *name);

/* Whether @name is written as in source code: `Widget::draw`, `parse(char const*)`. */
bool name_looks_demangled(const char *name);

/* For `f.cold` or `f.cold.1`, the length of `f`; for any other name, 0. */
size_t name_parent_length(const char *name);

/* The same for a demangled name, which ends in `[clone .cold]`. */
size_t name_demangled_parent_length(const char *name);

/* A range thunk, a veneer or a named PLT entry. */
bool name_is_linker_stub(const char *name);

/* ARM's and RISC-V's `$x` and `$d`, and the assembler's `.L` labels. */
bool name_is_mapping_symbol(const char *name);

/* For a pass over all of a binary's names, which lie all over its string table. */
static inline void name_prefetch(const char *name)
{
	__builtin_prefetch(name);
	__builtin_prefetch(name + 64);
}

#endif
