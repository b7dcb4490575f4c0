/*
 * Turns the names that other tools print into symbols. A name becomes a function of a binary if the
 * binary has it at the address that the tool gave, or is the user's and has it only once. Otherwise
 * it stays a bare name, to be matched later. So a wrong build can cost detail, but cannot put
 * another function in its place.
 */
#ifndef TRACE_SYMBOLIZER_H
#define TRACE_SYMBOLIZER_H

#include "trace/reader.h"

enum place {
	PLACE_UNKNOWN,
	PLACE_LINK_ADDRESS,
	PLACE_IN_PAGE, /* only the low bits are those of the link address */
};

/* What a tool said about some code. Only the object and the name are needed. */
struct reported_code {
	uint32_t object;
	const char *name;
	const char *file; /* the source file's path */
	enum place place;
	uint64_t address;
	bool has_offset;
	uint64_t offset;	/* of the address from the function's start */
	bool is_return_address; /* so the byte before it is what ran */
};

struct symbolizer {
	struct trace_reading *reading; /* only this and the next are to be set */
	bool copies_stored_names;      /* as they are, where otherwise they are looked up */
	struct id_table object_ids, name_ids;
	ARRAY(struct symbolizer_object) objects;
	ARRAY(struct symbolizer_name) names;
	ARRAY(struct name_use) candidates;
	text_buffer key;
	const char *demangled_example, *overloaded_example;
	const struct binary *unproven_binary;
};

void symbolizer_deinit(struct symbolizer *symbolizer);

/* Finds or adds the ELF file at @path of the traced system. A run must have begun. */
enum of_status symbolizer_use_object(struct symbolizer *symbolizer, const char *path,
				     const char *build_id, uint32_t *object, struct of_error *err);

enum of_status symbolizer_find(struct symbolizer *symbolizer, const struct reported_code *code,
			       uint32_t *symbol, struct of_error *err);

/*
 * Adds a symbol of a native trace. One that was merged without its binary is still a bare name or
 * address, and becomes what it would have been with the user's binary.
 */
enum of_status symbolizer_add_stored(struct symbolizer *symbolizer, uint32_t module,
				     const struct function *function, uint32_t *symbol,
				     struct of_error *err);

/* For what is known not to be a function of the object: a stub, or a tool's placeholder. */
enum of_status symbolizer_add_other(struct symbolizer *symbolizer, uint32_t object,
				    const char *name, enum code_kind kind, uint32_t *symbol,
				    struct of_error *err);

/* The binary to look up an object's code in where the tool had no name for it, or NULL. */
const struct binary *symbolizer_trusted_binary(const struct symbolizer *symbolizer,
					       uint32_t object);

/* The function at a link address of the trusted binary. *@symbol is NO_INDEX if there is none. */
enum of_status symbolizer_find_address(struct symbolizer *symbolizer, uint32_t object,
				       uint64_t address, uint32_t *symbol, struct of_error *err);

/*
 * For code that has a file offset and no object: the function that is there, and is so named,
 * in any object so far. *@symbol is NO_INDEX if there is none.
 */
enum of_status symbolizer_find_in_any(struct symbolizer *symbolizer,
				      const struct reported_code *code, uint32_t *symbol,
				      struct of_error *err);

/* Warns of the names that could not be made exact. Call it once, at the end. */
void symbolizer_report(const struct symbolizer *symbolizer);

#endif
