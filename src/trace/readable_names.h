/* Finds the functions of a binary by the demangled names that profilers print. */
#ifndef TRACE_READABLE_NAMES_H
#define TRACE_READABLE_NAMES_H

#include "binary/binary.h"

struct readable_use {
	const char *symbol; /* the mangled name */
	uint32_t function;
	uint32_t next;
};

struct readable_names {
	struct id_table spellings;
	index_array first_use; /* by spelling */
	ARRAY(struct readable_use) uses;
};

/*
 * Fills in a zeroed @names. Each C++ symbol gets three spellings: `int mix<long>(long)` as
 * callgrind has it, `mix<long>` as perf does, and `mix` as uftrace does.
 */
enum of_status readable_names_init(struct readable_names *names, const struct binary *binary,
				   struct of_error *err);
void readable_names_deinit(struct readable_names *names);

/* The functions with that spelling, each once, as binary_find_name() gives them. */
const struct readable_use *readable_names_find(const struct readable_names *names,
					       const char *spelling);
const struct readable_use *readable_names_next(const struct readable_names *names,
					       const struct readable_use *use);

#endif
