#include "binary/dwarf/locator.h"

#include <elf.h>

uint32_t locator_function_at(const struct locator *locator, uint64_t address)
{
	const struct binary *binary = locator->binary;
	if (binary->machine == EM_ARM)
		address &= ~(uint64_t)1;
	uint32_t index = binary_find_address(binary, address);
	return index != NO_INDEX && binary->functions.items[index].address == address ? index
										      : NO_INDEX;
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
