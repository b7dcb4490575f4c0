/* Turns the symbols that a reader found into a binary's functions. */
#ifndef BINARY_BUILDER_H
#define BINARY_BUILDER_H

#include "binary/binary.h"

enum symbol_type {
	SYMBOL_FUNCTION,
	SYMBOL_IFUNC, /* another name for its resolver */
	SYMBOL_UNTYPED,
};

/* A symbol in code. Its strings must live as long as the binary. */
struct code_symbol {
	const char *name;
	const char *file; /* see struct function */
	uint64_t address, size;
	uint64_t section_end; /* no label reaches past it */
	enum symbol_type type;
	bool is_exported;    /* neither local nor hidden */
	bool may_claim_role; /* binary_build() sets it */
};

typedef ARRAY(struct code_symbol) code_symbol_array;

/* A binary with nothing in it yet. */
enum of_status binary_create(const char *path, struct binary **out, struct of_error *err);

/* Groups @symbols into functions, and indexes them. */
enum of_status binary_build(struct binary *binary, code_symbol_array *symbols,
			    struct of_error *err);

/* Indexes the functions, for a caller that filled them in itself. */
enum of_status binary_index(struct binary *binary, struct of_error *err);

#endif
