/* The functions of one ELF file. Nothing changes after it is opened. */
#ifndef BINARY_BINARY_H
#define BINARY_BINARY_H

#include "base/arena.h"
#include "base/array.h"
#include "base/id_table.h"
#include "binary/function.h"

#define BINARY_SYMBOL_LIMIT 100000000

struct segment {
	uint64_t address, memory_size, file_offset, file_size;
	bool executable;
};

struct section {
	const char *name;
	uint64_t address, size, file_offset;
	bool executable;
	bool in_file; /* false for .bss */
};

/* A symbol with no type, such as a linker script defines. */
struct marker {
	const char *name;
	uint64_t address;
};

struct binary {
	const char *path;
	const char *build_id;		  /* lower-case hex, or NULL */
	unsigned machine;		  /* EM_*; EM_NONE if it is not known */
	ARRAY(struct function) functions; /* of every kind, by rising and distinct address */
	ARRAY(struct segment) segments;	  /* the loaded ones */
	ARRAY(struct section) sections;	  /* the loaded ones, in the file's order */
	ARRAY(struct marker) markers;
	text_array source_files; /* as the symbol table names them, mostly without directories */
	struct Elf *elf;	 /* NULL unless this came from an ELF file */
	struct Elf *debug_elf;	 /* its separate debug file, if one was opened */
	const char *debug_path;	 /* where that was found; `path` itself for .gnu_debugdata */
	const char *debug_directories[2]; /* the user's store and root, or NULL */
	bool names_are_demangled;	  /* a listing from `nm -C`: no linker knows these names */
	bool is_nameless; /* its functions are from the unwind tables, and named after addresses */
	bool has_late_code; /* a name is that of outlined code, or of a resolver of clones */

	struct arena arena;
	uint32_t *enclosing;   /* by function: the one whose range it starts in, or NO_INDEX */
	uint32_t *next_block;  /* by function; NULL if there are no blocks */
	bool *may_have_suffix; /* by function, for any of its names; NULL if it is not known */
	struct name_use *uses;
	size_t use_count;
};

/* One function that has a given name. */
struct name_use {
	uint32_t function;
	uint32_t digest;
	const char *name;
};

/* NULL means the defaults. */
struct binary_options {
	const char *debug_file; /* the separate debug file of a stripped binary */
	const char *root;	/* the directory that stands for / */
	const struct warnings *warnings;
	bool uses_unwind_tables; /* in place of any symbols */
};

/* Fails with OF_E_NO_SYMBOLS if the file is stripped. */
enum of_status binary_open(const char *path, const struct binary_options *options,
			   struct binary **out, struct of_error *err);
/* Reads no symbols: only the machine, build id, segments and sections of an ELF file. */
enum of_status binary_open_layout(const char *path, struct binary **out, struct of_error *err);
void binary_free(struct binary *binary);
DEFINE_AUTO(binary)

/*
 * Names point into the mapped files, which someone may rewrite. After binary_copy_names() they do
 * not, and binary_close_files() can then leave a binary that has only its tables.
 */
enum of_status binary_copy_names(struct binary *binary, struct of_error *err);
void binary_close_files(struct binary *binary);

/* The index of the innermost range that holds @address, or NO_INDEX. */
uint32_t binary_find_address(const struct binary *binary, uint64_t address);
/* The index of the function that starts at @address, or NO_INDEX. */
uint32_t binary_find_start(const struct binary *binary, uint64_t address);
/* @address without the bit that marks Thumb code, if the binary is for ARM. */
uint64_t binary_code_address(const struct binary *binary, uint64_t address);

/*
 * The functions that have exactly this name, by rising address. The name of a CFI jump slot gives
 * the body that the slot leads to.
 *   for (use = binary_find_name(binary, name); use; use = binary_next_use(binary, use))
 */
const struct name_use *binary_find_name(const struct binary *binary, const char *name);
const struct name_use *binary_next_use(const struct binary *binary, const struct name_use *use);

/*
 * A function and then its blocks, by rising address:
 *   for (uint32_t i = function; i != NO_INDEX; i = binary_next_block(binary, i))
 */
static inline uint32_t binary_next_block(const struct binary *binary, uint32_t index)
{
	return binary->next_block ? binary->next_block[index] : NO_INDEX;
}

static inline bool section_holds(const struct section *section, const struct function *function)
{
	return section && function->address - section->address < section->size;
}

/* The output section of @function. NULL if there are so many that each function has its own. */
const struct section *binary_section_of(const struct binary *binary,
					const struct function *function);

/* The address of a marker, or NO_ADDRESS. */
uint64_t binary_find_marker(const struct binary *binary, const char *name);

/* The link address of the code at @file_offset, or NO_ADDRESS. */
uint64_t binary_address_of_offset(const struct binary *binary, uint64_t file_offset);

/* The @size bytes that the file holds for @address, or NULL if it does not hold them. */
const uint8_t *binary_bytes(const struct binary *binary, uint64_t address, uint64_t size);

#endif
