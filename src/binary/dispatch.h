/* Functions whose code is chosen when the program is loaded, by a resolver (GNU ifunc). */
#ifndef BINARY_DISPATCH_H
#define BINARY_DISPATCH_H

#include "binary/binary.h"

/* A word of the global offset table, and the function that chooses what it points to. */
struct dispatch_slot {
	uint64_t address;
	uint32_t resolver;
};

typedef ARRAY(struct dispatch_slot) dispatch_slot_array;

/* Appends the slots of an x86-64 or AArch64 file; other files give none. */
enum of_status dispatch_slots_find(const struct binary *binary, dispatch_slot_array *slots,
				   struct of_error *err);

/* Whether @address is in a section of the stubs that jump through such slots. */
bool dispatch_is_stub(const struct binary *binary, uint64_t address);

#endif
