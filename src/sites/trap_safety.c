#include "sites/trap_safety.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

void trap_safety_deinit(struct trap_safety *safety)
{
	free(safety->next_part);
	free(safety->code.parts.items);
	free(safety->code.marks.items);
	free(safety->data.targets.items);
	free(safety->data.symbols.items);
}

/* Code for any other processor is watched from inside an emulator, which changes no byte of it. */
static bool takes_traps(const struct binary *binary)
{
	return binary->machine == EM_X86_64 || binary->machine == EM_AARCH64;
}

static enum of_status prepare(struct trap_safety *safety, struct of_error *err)
{
	const struct binary *binary = safety->binary;
	TRY(ALLOCATE(safety->next_part, binary->functions.count, err));
	memset(safety->next_part, 0xff, binary->functions.count * sizeof *safety->next_part);
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		const struct function *part = &binary->functions.items[i];
		if (part->kind != CODE_FRAGMENT)
			continue;
		safety->next_part[i] = safety->next_part[part->parent];
		safety->next_part[part->parent] = i;
	}
	return binary->machine == EM_X86_64 ? x86_find_data(binary, &safety->data, err)
					    : aarch64_find_data(binary, &safety->data, err);
}

static int by_address(const void *a, const void *b)
{
	return COMPARE(((const struct code_part *)a)->address,
		       ((const struct code_part *)b)->address);
}

enum of_status trap_safety_examine(struct trap_safety *safety, uint32_t function,
				   struct of_error *err)
{
	const struct binary *binary = safety->binary;
	if (!takes_traps(binary))
		return OF_OK;
	if (!safety->next_part)
		TRY(prepare(safety, err));
	struct function_code *code = &safety->code;
	code->parts.count = code->marks.count = 0;
	code->entry = binary->functions.items[function].address;
	for (uint32_t i = function; i != NO_INDEX; i = safety->next_part[i]) {
		const struct function *range = &binary->functions.items[i];
		struct code_part part = {range->address, range->size,
					 binary_bytes(binary, range->address, range->size),
					 code->marks.count};
		if (!part.bytes)
			continue;
		TRY(ARRAY_PUSH(code->parts, part, err));
		TRY(ARRAY_EXTEND(code->marks, part.first_mark + part.size, err));
	}
	ARRAY_SORT(code->parts, by_address);
	return binary->machine == EM_X86_64 ? x86_mark_code(code, &safety->data, err)
					    : aarch64_mark_code(code, &safety->data, err);
}

bool trap_safety_allows(const struct trap_safety *safety, uint64_t address)
{
	const uint8_t *mark = code_mark_at(&safety->code, address);
	return !takes_traps(safety->binary) || (mark && (*mark & ~MARK_UNPROVEN) == MARK_START);
}

uint8_t trap_safety_padding(const struct trap_safety *safety, uint64_t address)
{
	return safety->binary->machine == EM_X86_64 ? x86_idle_padding(&safety->code, address) : 0;
}

bool trap_safety_guards_next_byte(const struct trap_safety *safety, uint64_t address)
{
	const uint8_t *mark = code_mark_at(&safety->code, address + 1);
	return mark && (*mark & (MARK_START | MARK_INSIDE)) == MARK_INSIDE;
}
