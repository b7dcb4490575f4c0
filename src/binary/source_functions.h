/*
 * The functions of a binary's source, and the copies that the compiler made of each: out of line
 * (the function itself, its clones) and inlined. It all comes from the debug information, so code
 * without any has no copy here, and a function of which the linker kept no copy is left out.
 *
 * An address here is only a claim. Nothing shows that an instruction starts there.
 */
#ifndef BINARY_SOURCE_FUNCTIONS_H
#define BINARY_SOURCE_FUNCTIONS_H

#include "binary/source_lines.h"

/*
 * The units that describe a function alike, by names and position, share one of these (but each
 * unit has its own for one of gcc's lambdas). Instances of a template differ in name and have the
 * same position. Equal paths are one pointer.
 */
struct source_function {
	/* NULL in C, for `extern "C"`, and for C++ functions that gcc keeps within their unit. */
	const char *linkage_name;
	/* As in the source. If there is no linkage name, its scopes come first: `ui::Grid::fill`.
	 */
	const char *name;
	struct source_position position;
	uint32_t column;    /* 0 if it is not known */
	bool is_artificial; /* the compiler wrote it, as it does a default constructor */
};

struct source_copy {
	uint64_t address;  /* where it is entered */
	uint32_t source;   /* in `sources` */
	uint32_t function; /* the binary's function that holds it; for a cold part, the parent */
	uint32_t caller;   /* the copy that it was inlined into; NO_INDEX if it is out of line */
	uint32_t extent;   /* of an inlined copy: this many bytes from `address` on are known to be
			      its */
};

static inline bool source_copy_is_inlined(const struct source_copy *copy)
{
	return copy->caller != NO_INDEX;
}

struct source_functions {
	ARRAY(struct source_function) sources;
	/* Each comes after its caller. Several may have one address. */
	ARRAY(struct source_copy) copies;
	bool is_incomplete; /* some debug information is damaged, or is in .dwo files */
	struct arena arena;
};

/*
 * Fills in a zeroed @out, which borrows nothing from @binary. It is no failure if there is no debug
 * information. If that is damaged, there is a warning and what could be read.
 */
enum of_status source_functions_read(const struct binary *binary, const struct warnings *warnings,
				     struct source_functions *out, struct of_error *err);
/* The same without files and scopes, which spares reading the line tables. */
enum of_status source_functions_read_copies(const struct binary *binary,
					    const struct warnings *warnings,
					    struct source_functions *out, struct of_error *err);
void source_functions_deinit(struct source_functions *functions);

#endif
