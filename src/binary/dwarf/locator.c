#include "binary/dwarf/locator.h"

#include <elf.h>

uint32_t locator_function_at(const struct locator *locator, uint64_t address)
{
	return binary_find_start(locator->binary, binary_code_address(locator->binary, address));
}

void locator_offer(struct locator *locator, uint32_t function, struct source_position position,
		   enum evidence evidence)
{
	if (!position.line)
		evidence = EVIDENCE_FILE_ONLY;
	if (!position.file || evidence <= locator->evidence[function])
		return;
	locator->positions[function] = position;
	locator->evidence[function] = evidence;
}
