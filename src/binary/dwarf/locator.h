/* The search for the functions' positions, which the two sources of them share. */
#ifndef BINARY_DWARF_LOCATOR_H
#define BINARY_DWARF_LOCATOR_H

#include "binary/dwarf/file_names.h"
#include "binary/source_lines.h"

/* What a position rests on. A later kind replaces an earlier one. */
enum evidence {
	EVIDENCE_NONE,
	EVIDENCE_FILE_ONLY,
	EVIDENCE_NAME,		  /* a definition with the function's name and no address */
	EVIDENCE_LINE_ROW,	  /* the row of its first instruction */
	EVIDENCE_ADDRESS,	  /* a definition at its address */
	EVIDENCE_ADDRESS_AND_NAME /* of the definitions folded there, the one it is named after */
};

struct locator {
	const struct binary *binary;
	struct debug_info info;
	struct file_names files;
	struct source_position *positions; /* by function */
	enum evidence *evidence;	   /* by function */
	address_range_array ranges;	   /* scratch */
};

/* The function that starts at @address, or NO_INDEX. */
uint32_t locator_function_at(const struct locator *locator, uint64_t address);
void locator_offer(struct locator *locator, uint32_t function, struct source_position position,
		   enum evidence evidence);

/* From the unit's DW_TAG_subprogram entries. */
enum of_status locate_by_definitions(struct locator *locator, Dwarf_Die unit, struct of_error *err);
/* From its line table: for assembler, split DWARF and code that the compiler made up. */
enum of_status locate_by_line_rows(struct locator *locator, Dwarf_Die unit, struct of_error *err);

#endif
