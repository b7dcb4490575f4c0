/* What is at an address of the emulated machine. */
#ifndef TRACE_QTRACE_PLACE_H
#define TRACE_QTRACE_PLACE_H

#include <stdbool.h>
#include <stdint.h>

enum zone {
	ZONE_USER,
	ZONE_KERNEL,
	ZONE_VECTORS, /* where the processor goes on an exception */
};

struct place {
	uint32_t symbol;
	uint8_t zone;
	bool is_entry; /* a function's first address, or anywhere in a stub */
	bool is_interpreter;
};

#endif
