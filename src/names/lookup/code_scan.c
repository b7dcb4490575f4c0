#include "names/lookup/code_scan.h"

#include <elf.h>

#include "base/bytes.h"
#include "base/digest.h"
#include "names/lookup/x86.h"

struct scan {
	const struct function *function;
	const uint8_t *code;
	address_array *targets;
	uint64_t digest;
	uint64_t fixed_start, fixed_end; /* the image, if it has a fixed address */
	uint64_t pages[32]; /* by AArch64 register: the page that ADRP put there, or 0 */
};

bool code_can_be_scanned(const struct binary *binary)
{
	const struct function *first = binary->functions.items;
	return (binary->machine == EM_X86_64 || binary->machine == EM_AARCH64) &&
	       binary->functions.count && binary_bytes(binary, first->address, first->size);
}

static enum of_status take_target(struct scan *scan, uint64_t target, struct of_error *err)
{
	uint64_t offset = target - scan->function->address;
	if (offset >= scan->function->size)
		return ARRAY_PUSH(*scan->targets, target, err);
	scan->digest = digest_add(scan->digest, offset);
	return OF_OK;
}

/* Whether the field at offset @at of the instruction at @start holds an address, and which. */
static bool find_x86_address(const struct scan *scan, const struct x86_instruction *instruction,
			     uint64_t start, unsigned at, uint64_t *target)
{
	if (!at || (at != instruction->relative_at && at != instruction->displacement_at &&
		    at != instruction->immediate_at))
		return false;
	*target = (int32_t)load_le32(scan->code + start + at);
	if (at != instruction->relative_at)
		return *target >= scan->fixed_start && *target < scan->fixed_end;
	*target += scan->function->address + start + instruction->length;
	return true;
}

static enum of_status scan_x86(struct scan *scan, struct of_error *err)
{
	for (uint64_t start = 0; start < scan->function->size;) {
		struct x86_instruction instruction =
			x86_decode(scan->code + start, scan->function->size - start);
		for (unsigned at = 0; at < instruction.length;) {
			uint64_t target;
			if (find_x86_address(scan, &instruction, start, at, &target)) {
				TRY(take_target(scan, target, err));
				at += 4;
			} else {
				scan->digest = digest_add(scan->digest, scan->code[start + at++]);
			}
		}
		start += instruction.length;
	}
	return OF_OK;
}

static uint64_t sign_extend(uint64_t value, unsigned bits)
{
	uint64_t sign = (uint64_t)1 << (bits - 1);
	return ((value & (2 * sign - 1)) ^ sign) - sign;
}

/* Clears the bits of *@word that hold an address. Returns that, or 0 if it is not yet complete. */
static uint64_t take_aarch64_address(struct scan *scan, uint64_t here, uint32_t *word)
{
	uint32_t whole = *word;
	if ((whole & 0x7c000000) == 0x14000000) { /* B, BL */
		*word &= 0xfc000000;
		return here + 4 * sign_extend(whole, 26);
	}
	if ((whole & 0x1f000000) == 0x10000000) { /* ADR, ADRP */
		*word &= 0x9f00001f;
		uint64_t offset = sign_extend((whole >> 5 & 0x7ffff) << 2 | (whole >> 29 & 3), 21);
		if (!(whole >> 31))
			return here + offset;
		scan->pages[whole & 31] = (here & ~(uint64_t)0xfff) + (offset << 12);
		return 0;
	}
	uint64_t page = scan->pages[whole >> 5 & 31];
	bool adds = (whole & 0xffc00000) == 0x91000000;
	bool loads_or_stores = (whole & 0x3b000000) == 0x39000000;
	if (!page || !(adds || loads_or_stores))
		return 0;
	*word &= 0xffc003ff;
	/* Branches can reach other uses of the page, so only overwriting it here ends them. */
	bool writes_register = adds || (whole & 0x04400000) == 0x00400000;
	if (writes_register)
		scan->pages[whole & 31] = 0;
	return page + ((whole >> 10 & 0xfff) << (adds ? 0 : whole >> 30));
}

static enum of_status scan_aarch64(struct scan *scan, struct of_error *err)
{
	for (uint64_t at = 0; at + 4 <= scan->function->size; at += 4) {
		uint32_t word = load_le32(scan->code + at);
		uint64_t target = take_aarch64_address(scan, scan->function->address + at, &word);
		scan->digest = digest_add(scan->digest, word);
		if (target)
			TRY(take_target(scan, target, err));
	}
	return OF_OK;
}

enum of_status code_scan(const struct binary *binary, const struct function *function,
			 uint64_t *digest, address_array *targets, struct of_error *err)
{
	struct scan scan = {.function = function,
			    .code = binary_bytes(binary, function->address, function->size),
			    .targets = targets,
			    .digest = function->size};
	if (binary->segments.count && binary->segments.items[0].address) {
		const struct segment *last = &binary->segments.items[binary->segments.count - 1];
		scan.fixed_start = binary->segments.items[0].address;
		scan.fixed_end = last->address + last->memory_size;
	}
	if (scan.code)
		TRY(binary->machine == EM_X86_64 ? scan_x86(&scan, err) : scan_aarch64(&scan, err));
	*digest = scan.digest;
	return OF_OK;
}
