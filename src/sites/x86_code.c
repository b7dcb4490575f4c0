/*
 * Where x86-64 instructions start. First, those are marked that direct jumps lead to from the
 * function's entry. What is left is padding, the cases of a switch, landing pads, or data. It
 * counts as code only if all of this holds:
 * - the function has a way to get there: an indirect jump, or a call that may throw;
 * - no instruction of the binary uses an address in it as data;
 * - it decodes into instructions that fill it exactly, and that jump only to instructions.
 */
#include <gelf.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "binary/elf_section.h"
#include "names/lookup/x86.h"
#include "sites/function_code.h"

#define BREAKPOINT 0xcc

static uint64_t relative_target(const uint8_t *bytes, uint64_t address,
				const struct x86_instruction *instruction)
{
	int64_t distance = instruction->relative_at
				   ? (int32_t)load_le32(bytes + instruction->relative_at)
				   : (int8_t)bytes[instruction->length - 1];
	return address + instruction->length + distance;
}

static bool has_target(const struct x86_instruction *instruction)
{
	return instruction->flow == X86_BRANCH || instruction->flow == X86_JUMP ||
	       instruction->flow == X86_CALL;
}

struct data_search {
	const struct binary *binary;
	struct data_in_code *data;
	uint64_t code_start, code_size;
	bool has_absolute_addresses;
};

static enum of_status note_use(struct data_search *search, uint64_t address, struct of_error *err)
{
	if (address - search->code_start >= search->code_size)
		return OF_OK;
	return ARRAY_PUSH(search->data->targets, address, err);
}

static enum of_status find_uses(struct data_search *search, const struct function *function,
				struct of_error *err)
{
	const uint8_t *bytes = binary_bytes(search->binary, function->address, function->size);
	for (uint64_t at = 0; bytes && at < function->size;) {
		const uint8_t *here = bytes + at;
		struct x86_instruction found = x86_decode(here, function->size - at);
		if (found.relative_at && !has_target(&found))
			TRY(note_use(search, relative_target(here, function->address + at, &found),
				     err));
		if (search->has_absolute_addresses && found.displacement_at)
			TRY(note_use(search, load_le32(here + found.displacement_at), err));
		if (search->has_absolute_addresses && found.immediate_at)
			TRY(note_use(search, load_le32(here + found.immediate_at), err));
		at += found.length;
	}
	return OF_OK;
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

enum of_status x86_find_data(const struct binary *binary, struct data_in_code *data,
			     struct of_error *err)
{
	GElf_Ehdr header;
	const struct function *first = binary->functions.items,
			      *last = first + binary->functions.count - 1;
	struct data_search search = {
		binary, data, first->address, last->address + last->size - first->address,
		gelf_getehdr(binary->elf, &header) && header.e_type == ET_EXEC};
	data->has_landing_pads = elf_section_has_text(binary->elf, ".gcc_except_table", NULL);
	uint64_t searched_to = 0;
	ARRAY_EACH (function, binary->functions) {
		if (function->address + function->size <= searched_to)
			continue;
		searched_to = function->address + function->size;
		TRY(find_uses(&search, function, err));
	}
	ARRAY_SORT(data->targets, compare_addresses);
	return OF_OK;
}

struct marking {
	struct function_code *code;
	const struct data_in_code *data;
	address_array targets; /* of jumps within the function, yet to be followed or checked */
	bool has_hidden_paths;
	bool is_doubtful;
};

static void marking_deinit(struct marking *marking)
{
	free(marking->targets.items);
}

/* Marks the instruction at offset @at of @part, if it can be decoded and ends by @limit. */
static enum of_status mark_one(struct marking *marking, const struct code_part *part, uint64_t at,
			       uint64_t limit, unsigned also, struct x86_instruction *found,
			       struct of_error *err)
{
	*found = x86_decode(part->bytes + at, limit - at);
	if (found->flow == X86_UNKNOWN) {
		marking->is_doubtful = true;
		return OF_OK;
	}
	uint8_t *marks = marking->code->marks.items + part->first_mark + at;
	marks[0] |= MARK_START | also | (part->bytes[at] == BREAKPOINT ? MARK_NO_TRAP : 0);
	for (unsigned i = 1; i < found->length; i++)
		marks[i] |= MARK_INSIDE | also;
	if (!has_target(found))
		return OF_OK;
	uint64_t target = relative_target(part->bytes + at, part->address + at, found);
	if (target == marking->code->entry || !code_part_at(marking->code, target))
		return OF_OK;
	/* A call into the function's own middle may only push the address of the data after it. */
	if (found->flow == X86_CALL) {
		found->flow = X86_JUMP;
		marking->is_doubtful = true;
	}
	return ARRAY_PUSH(marking->targets, target, err);
}

static enum of_status follow(struct marking *marking, uint64_t address, struct of_error *err)
{
	const struct code_part *part = code_part_at(marking->code, address);
	const uint8_t *marks = marking->code->marks.items + part->first_mark;
	for (uint64_t at = address - part->address; at < part->size && !(marks[at] & MARK_START);) {
		struct x86_instruction found;
		TRY(mark_one(marking, part, at, part->size, 0, &found, err));
		bool is_call = found.flow == X86_CALL || found.flow == X86_INDIRECT_CALL;
		marking->has_hidden_paths |= found.flow == X86_INDIRECT_JUMP ||
					     (is_call && marking->data->has_landing_pads);
		if (!is_call && found.flow != X86_PLAIN && found.flow != X86_BRANCH)
			break;
		at += found.length;
	}
	return OF_OK;
}

static bool is_used_as_data(const struct data_in_code *data, uint64_t start, uint64_t end)
{
	size_t next = FIRST_WHERE(i, data->targets.count, data->targets.items[i] >= start);
	return next < data->targets.count && data->targets.items[next] < end;
}

static enum of_status fill_gaps(struct marking *marking, const struct code_part *part,
				struct of_error *err)
{
	const uint8_t *marks = marking->code->marks.items + part->first_mark;
	for (uint64_t at = 0; at < part->size && !marking->is_doubtful;) {
		if (marks[at]) {
			at++;
			continue;
		}
		uint64_t end = at;
		while (end < part->size && !marks[end])
			end++;
		marking->is_doubtful =
			is_used_as_data(marking->data, part->address + at, part->address + end);
		for (struct x86_instruction found; at < end && !marking->is_doubtful;
		     at += found.length)
			TRY(mark_one(marking, part, at, end, MARK_UNPROVEN, &found, err));
	}
	return OF_OK;
}

enum of_status x86_mark_code(struct function_code *code, const struct data_in_code *data,
			     struct of_error *err)
{
	SCOPED(marking) struct marking marking = {.code = code, .data = data};
	if (code_part_at(code, code->entry))
		TRY(ARRAY_PUSH(marking.targets, code->entry, err));
	while (marking.targets.count)
		TRY(follow(&marking, marking.targets.items[--marking.targets.count], err));
	if (!marking.has_hidden_paths)
		return OF_OK;
	ARRAY_EACH (part, code->parts)
		TRY(fill_gaps(&marking, part, err));
	ARRAY_EACH (target, marking.targets)
		marking.is_doubtful |= (*code_mark_at(code, *target) & MARK_INSIDE) != 0;
	for (size_t i = 0; marking.is_doubtful && i < code->marks.count; i++)
		if (code->marks.items[i] & MARK_UNPROVEN)
			code->marks.items[i] = 0;
	return OF_OK;
}

static bool is_nop(const uint8_t *bytes, unsigned length)
{
	unsigned at = 0;
	while (at + 1 < length && (bytes[at] == 0x66 || bytes[at] == 0x2e))
		at++;
	return bytes[at] == 0x90 || (at + 2 < length && bytes[at] == 0x0f && bytes[at + 1] == 0x1f);
}

uint8_t x86_idle_padding(const struct function_code *code, uint64_t address)
{
	const struct code_part *part = code_part_at(code, address);
	if (!part)
		return 0;
	const uint8_t *marks = code->marks.items + part->first_mark;
	uint64_t start = address - part->address, at = start;
	while (at < part->size && at - start < UINT8_MAX &&
	       (!marks[at] || marks[at] == (MARK_START | MARK_UNPROVEN))) {
		struct x86_instruction found = x86_decode(part->bytes + at, part->size - at);
		if (!is_nop(part->bytes + at, found.length))
			break;
		at += found.length;
	}
	return at - start <= UINT8_MAX ? at - start : 0;
}
