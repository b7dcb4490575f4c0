/* The bytes of a function and its fragments, with a mark for each that says what it is. */
#ifndef SITES_FUNCTION_CODE_H
#define SITES_FUNCTION_CODE_H

#include "binary/binary.h"

enum code_mark {
	MARK_START = 1 << 0,  /* of an instruction */
	MARK_INSIDE = 1 << 1, /* a later byte of one */
	MARK_NO_TRAP = 1 << 2,
	MARK_UNPROVEN = 1 << 3, /* no direct jump leads there */
};

struct code_part {
	uint64_t address, size;
	const uint8_t *bytes;
	size_t first_mark;
};

struct function_code {
	ARRAY(struct code_part) parts; /* by rising address */
	ARRAY(uint8_t) marks;
	uint64_t entry;
};

typedef ARRAY(uint64_t) address_array;

/* Where a binary's code has data in it. What is known of that depends on the processor. */
struct data_in_code {
	address_array targets; /* x86-64: the addresses that instructions use as data, rising */
	bool has_landing_pads;
	ARRAY(struct mapping_symbol) symbols; /* AArch64: by rising address */
};

struct mapping_symbol {
	uint64_t address;
	bool starts_data;
};

/* The part that holds @address, or NULL. */
static inline const struct code_part *code_part_at(const struct function_code *code,
						   uint64_t address)
{
	const struct code_part *parts = code->parts.items;
	size_t past = FIRST_WHERE(i, code->parts.count, parts[i].address > address);
	return past && address - parts[past - 1].address < parts[past - 1].size ? &parts[past - 1]
										: NULL;
}

/* The mark of @address, or NULL if that is outside the function. */
static inline uint8_t *code_mark_at(const struct function_code *code, uint64_t address)
{
	const struct code_part *part = code_part_at(code, address);
	return part ? &code->marks.items[part->first_mark + (address - part->address)] : NULL;
}

/* The processors' parts of trap_safety.h. They fill in zeroed @data, or the zeroed marks of @code.
 */
enum of_status x86_find_data(const struct binary *binary, struct data_in_code *data,
			     struct of_error *err);
enum of_status x86_mark_code(struct function_code *code, const struct data_in_code *data,
			     struct of_error *err);
uint8_t x86_idle_padding(const struct function_code *code, uint64_t address);

enum of_status aarch64_find_data(const struct binary *binary, struct data_in_code *data,
				 struct of_error *err);
enum of_status aarch64_mark_code(struct function_code *code, const struct data_in_code *data,
				 struct of_error *err);

#endif
