#include "binary/binary.h"

#include <libelf.h>
#include <stdlib.h>

#include "base/text.h"

void binary_free(struct binary *binary)
{
	if (!binary)
		return;
	free(binary->functions.items);
	free(binary->segments.items);
	free(binary->sections.items);
	free(binary->markers.items);
	free(binary->source_files.items);
	elf_end(binary->debug_elf);
	elf_end(binary->elf);
	arena_deinit(&binary->arena);
	free(binary);
}

uint32_t binary_find_address(const struct binary *binary, uint64_t address)
{
	const struct function *functions = binary->functions.items;
	size_t past = FIRST_WHERE(i, binary->functions.count, functions[i].address > address);
	uint32_t index = past ? past - 1 : NO_INDEX;
	while (index != NO_INDEX && address - functions[index].address >= functions[index].size)
		index = binary->enclosing[index];
	return index;
}

uint32_t binary_find_start(const struct binary *binary, uint64_t address)
{
	uint32_t index = binary_find_address(binary, address);
	return index != NO_INDEX && binary->functions.items[index].address == address ? index
										      : NO_INDEX;
}

uint64_t binary_code_address(const struct binary *binary, uint64_t address)
{
	return binary->machine == EM_ARM ? address & ~UINT64_C(1) : address;
}

const struct section *binary_section_of(const struct binary *binary,
					const struct function *function)
{
	const size_t most_sections = 1000;
	if (binary->sections.count > most_sections)
		return NULL;
	ARRAY_EACH (section, binary->sections)
		if (section->executable && section_holds(section, function))
			return section;
	return NULL;
}

uint64_t binary_find_marker(const struct binary *binary, const char *name)
{
	ARRAY_EACH (marker, binary->markers)
		if (text_equals(marker->name, name))
			return marker->address;
	return NO_ADDRESS;
}

uint64_t binary_address_of_offset(const struct binary *binary, uint64_t file_offset)
{
	ARRAY_EACH (segment, binary->segments)
		if (segment->executable && file_offset - segment->file_offset < segment->file_size)
			return file_offset - segment->file_offset + segment->address;
	return NO_ADDRESS;
}

const uint8_t *binary_bytes(const struct binary *binary, uint64_t address, uint64_t size)
{
	size_t file_size = 0;
	const char *file = binary->elf ? elf_rawfile(binary->elf, &file_size) : NULL;
	if (!file)
		return NULL;
	ARRAY_EACH (segment, binary->segments) {
		uint64_t inside = address - segment->address;
		if (inside >= segment->file_size || size > segment->file_size - inside)
			continue;
		uint64_t offset = segment->file_offset + inside;
		if (offset <= file_size && size <= file_size - offset)
			return (const uint8_t *)file + offset;
	}
	return NULL;
}
