/*
 * What compilers and linkers say through the shape of a symbol's name:
 *
 *   _ZL5parsei.isra.0.cold@@V2
 *   stem------                     the function in the source
 *   owner------------              the function that this code is a part of
 *                         version
 *
 * Parsing allocates nothing and is done when it is needed, so opening a binary does not pay for it.
 * A name is only a claim, since anyone may call a function `f.cold`. binary/roles.c weighs it.
 */
#ifndef NAMES_SYMBOL_H
#define NAMES_SYMBOL_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What ends a legacy Rust name: `17h`, sixteen digits and `E`. */
#define RUST_HASH_LENGTH 20
#define RESOLVER_SUFFIX ".resolver" /* of the function that picks one of `target_clones` */
#define CFI_BODY_SUFFIX ".cfi"
#define TYPE_TAG_PREFIX "__cfi_"

enum name_language {
	LANGUAGE_PLAIN, /* C, Go and whatever else no demangler is asked about */
	LANGUAGE_CPP,
	LANGUAGE_RUST,
};

/* Which part of a function a symbol stands for. */
enum name_role {
	ROLE_BODY,
	ROLE_COLD_PART,	  /* `f.cold`, and the landing pads `f.eh` */
	ROLE_BLOCK,	  /* `f.__part.1`, of -fbasic-block-sections */
	ROLE_JUMP_SLOT,	  /* `f.cfi_jt`; see binary/jump_table.h */
	ROLE_LINKER_STUB, /* a range thunk, a veneer or a named PLT entry */
};

/* Where a linker makes stubs with such a name. */
enum stub_place {
	STUB_ON_ARM,
	STUB_ON_ARM_IF_TINY, /* a user might well choose such a name */
	STUB_ON_MIPS,
	STUB_ON_POWERPC,
	STUB_IN_PLT,
};

/* Why a compiler added a suffix. */
enum suffix_purpose {
	SUFFIX_CLONE = 1 << 0,	     /* other code made from the function: `.isra.0` */
	SUFFIX_RENAME = 1 << 1,	     /* the same code under another name: `.llvm.123` */
	SUFFIX_LINK_NUMBER = 1 << 2, /* the same, numbered in link order: `.lto_priv.0`, `.5` */
};

enum name_initialiser {
	INITIALISER_NONE,
	INITIALISER_OF_FILE, /* `_GLOBAL__sub_I_main.cc`, which .init_array points to */
	INITIALISER_OF_GCC,  /* the same, named after a symbol of the file, as only gcc does */
	INITIALISER_HELPER,  /* `__cxx_global_var_init`, which those call or register */
};

/* The lengths count from the start of `text`. */
struct parsed_name {
	const char *text;
	size_t stem_length;   /* without any suffix or version */
	size_t family_length; /* what a function and its clones share; a part is in no family */
	size_t owner_length;  /* for a part of a function, that function's name; otherwise 0 */
	const char *version;  /* `@V1`, `@@V2`, or empty */
	unsigned suffixes;    /* each enum suffix_purpose that it has */
	uint64_t clone_kind;  /* 0 for a function as written; the same for clones made alike */
	enum name_language language;
	enum name_role role;
	enum stub_place stub_place; /* for ROLE_LINKER_STUB */
	bool starts_jump_table;
	enum name_initialiser initialiser;
	const char *thunk_target; /* for a C++ thunk, its function's name less `_Z`; or NULL */
};

/* @file is that of a static, or NULL. It says whether `f.5` is in the family of `f`. */
struct parsed_name name_parse_in(const char *text, const char *file);

static inline struct parsed_name name_parse(const char *text)
{
	return name_parse_in(text, NULL);
}

/* A quick test that rules most names out: such a name is that of a whole function. */
bool name_may_claim_role(const char *text);

/*
 * -funique-internal-linkage-names mangles a C static as C++ does: `_ZL5tallyi.__uniq.123`. For such
 * a name this is the `tally` in it, and otherwise NULL.
 */
const char *name_of_c_static(const struct parsed_name *name, size_t *length);

/* `f.part.0`: the tail of `f`, which runs only if the head that gcc left in `f` calls it. */
bool name_is_split_off(const char *name);

/* The source file that clang's full LTO gives all statics. It numbers those that clash: `f.5`. */
bool name_is_full_lto_file(const char *file);

/* Whether @name is mangled as C++ or Rust does it. */
bool name_is_mangled(const char *name);

/* Whether @name is mangled in `std` or `__gnu_cxx`. */
bool name_is_of_cpp_library(const char *name);

/* Instructions that several functions had in common, and that LLVM made a function of. */
bool name_is_outlined(const char *name);

/* A method: `-[Widget draw:]`. */
bool name_is_objective_c(const char *name);

/* Whether @name is written as in source code: `Widget::draw`, `parse(char const*)`, `mix<int>`. */
bool name_looks_demangled(const char *name);

/* For a demangled name that ends in `[clone .cold]`, the length without that; otherwise 0. */
size_t name_demangled_parent_length(const char *name);

/* ARM's and RISC-V's `$x` and `$d`, and the assembler's `.L` labels. */
bool name_is_mapping_symbol(const char *name);

static inline size_t name_family_length(const char *name)
{
	return name_parse(name).family_length;
}

static inline size_t name_base_length(const char *name)
{
	return name_parse(name).stem_length;
}

/* For `f.cold` or `f.cold.1`, the length of `f`; for any other name, 0. */
static inline size_t name_parent_length(const char *name)
{
	struct parsed_name parsed = name_parse(name);
	return parsed.role == ROLE_COLD_PART ? parsed.owner_length : 0;
}

/* The name of a function's part: the function's name, and the part's number. */
#define PART_NAME_FORMAT "%s.__part.%" PRIu32

/* For `f.__part.2`, 2; for any other name, 0. */
uint32_t name_part_number(const char *name);

/* For a pass over all of a binary's names, which lie all over its string table. */
static inline void name_prefetch(const char *name)
{
	__builtin_prefetch(name);
	__builtin_prefetch(name + 64);
}

#endif
