/* One address range of code, and its names. */
#ifndef BINARY_FUNCTION_H
#define BINARY_FUNCTION_H

#include <stdbool.h>

#include "base/memory.h"

#define NO_ADDRESS UINT64_MAX

enum code_kind {
	CODE_FUNCTION, /* a sized FUNC symbol: the only kind that is trapped or counted */
	CODE_FRAGMENT, /* `f.cold` or a block: its time goes to its parent */
	CODE_LABEL,    /* a symbol with no size or no type; it reaches to the next symbol */
	CODE_STUB,     /* made by the toolchain: a range thunk, a PLT or a CFI jump slot */
	CODE_METHOD,   /* interpreted code; only in traces */
	CODE_UNKNOWN,  /* an address with no symbol; only in traces */
};

/* gcc puts both a cold function and the cold part of a hot one in `.text.unlikely.NAME`. */
enum cold_part {
	COLD_PART_UNKNOWN,
	COLD_PART_NONE,
	COLD_PART_PRESENT,
};

struct function {
	uint64_t address;	    /* link address without the Thumb bit, or NO_ADDRESS */
	uint64_t size;		    /* 0 if it is not known */
	const char *name;	    /* the alias that reports show */
	const char *const *aliases; /* every name, in byte order */
	const char *file; /* for a static, its source file as the symbol table has it; or NULL */
	uint32_t alias_count;
	uint32_t parent; /* for a fragment, the index of its function; otherwise NO_INDEX */
	enum code_kind kind;
	enum cold_part cold_part;
	/* A fragment that is not cold, `f.__part.1`. It follows `f` unless an order places it. */
	bool is_block;
};

/* Code of which only one name is known. It borrows the variable @name, not just the text. */
static inline struct function function_named(const char *const *name, enum code_kind kind)
{
	return (struct function){.address = NO_ADDRESS,
				 .name = *name,
				 .aliases = name,
				 .alias_count = 1,
				 .kind = kind};
}

#endif
