/* qtrace.static: the header, and the blocks of code that the other files name by number. */
#ifndef TRACE_QTRACE_BLOCKS_H
#define TRACE_QTRACE_BLOCKS_H

#include "base/array.h"
#include "trace/qtrace/directory.h"
#include "trace/qtrace/place.h"

struct translated_block {
	uint32_t address;
	uint32_t end;
	uint8_t instruction_size;
	uint8_t ending; /* enum block_ending */
	/* One block can run in many processes, so its place holds for one layout of memory. */
	uint32_t layout;
	uint32_t file, origin; /* of the mapping that it was found in */
	struct place place;
};

typedef ARRAY(struct translated_block) block_array;

/* Completes @directory from the header. With NULL for @blocks, it reads no further. */
enum of_status blocks_read(struct qtrace_directory *directory, block_array *blocks,
			   struct of_error *err);

#endif
