#include "binary/jump_table.h"

#include <elf.h>

#include "names/symbol.h"

enum {
	X86_JUMP = 0xe9,
	X86_JUMP_LENGTH = 5,
	X86_TRAP = 0xcc,
	AARCH64_BRANCH = 0x05, /* the upper six bits */
};

#define X86_END_BRANCH 0xfa1e0ff3u /* in 32-bit code the last byte is one more */
#define AARCH64_BRANCH_TARGET 0xd503245fu

static uint32_t word_at(const uint8_t *bytes)
{
	return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* A function that ends in a tail call is not that long: its size leaves the padding out. */
static uint64_t x86_slot_target(const struct binary *binary, const struct function *code)
{
	const uint8_t *bytes = binary_bytes(binary, code->address, 4);
	uint64_t start = bytes && (word_at(bytes) & ~(1u << 24)) == X86_END_BRANCH ? 4 : 0;
	bytes = binary_bytes(binary, code->address + start, X86_JUMP_LENGTH + 1);
	if (!bytes || code->size <= start + X86_JUMP_LENGTH || bytes[0] != X86_JUMP ||
	    bytes[X86_JUMP_LENGTH] != X86_TRAP)
		return NO_ADDRESS;
	return code->address + start + X86_JUMP_LENGTH + (int32_t)word_at(bytes + 1);
}

static uint64_t aarch64_slot_target(const struct binary *binary, const struct function *code)
{
	const uint8_t *bytes = binary_bytes(binary, code->address, 4);
	uint64_t address =
		code->address + (bytes && word_at(bytes) == AARCH64_BRANCH_TARGET ? 4 : 0);
	bytes = binary_bytes(binary, address, 4);
	if (!bytes || word_at(bytes) >> 26 != AARCH64_BRANCH)
		return NO_ADDRESS;
	return address + (int32_t)(word_at(bytes) << 6) / 16;
}

/* Each slot has the size of the whole table, so neighbours are equally long and overlap. */
static bool are_neighbouring_slots(const struct function *first, const struct function *second)
{
	return first->size == second->size && second->address - first->address < first->size;
}

/* `__typeid_TYPE_global_addr` marks where the slots of one type start. It has a size of 1. */
static bool starts_table(const struct function *code)
{
	for (uint32_t i = 0; i < code->alias_count; i++)
		if (name_parse(code->aliases[i]).starts_jump_table)
			return code->alias_count > 1 || code->size == 1;
	return false;
}

bool code_is_jump_slot(const struct binary *binary, uint32_t index, uint64_t target)
{
	const struct function *code = &binary->functions.items[index];
	if (code->address == target)
		return false;
	if ((index > 0 && are_neighbouring_slots(code - 1, code)) ||
	    (index + 1 < binary->functions.count && are_neighbouring_slots(code, code + 1)) ||
	    starts_table(code))
		return true;
	uint64_t found = NO_ADDRESS;
	if (binary->machine == EM_X86_64 || binary->machine == EM_386)
		found = x86_slot_target(binary, code);
	else if (binary->machine == EM_AARCH64)
		found = aarch64_slot_target(binary, code);
	return found != NO_ADDRESS && (target == NO_ADDRESS || found == target);
}
