#include "order/blocks/code.h"

#include <elf.h>

#include "base/bytes.h"
#include "names/lookup/x86.h"

/* FNV-1a, as base/digest.h is free to change. */
#define DIGEST_START 0xcbf29ce484222325
#define DIGEST_PRIME 0x100000001b3

static uint64_t add_word(uint64_t digest, uint32_t word)
{
	for (unsigned shift = 0; shift < 32; shift += 8)
		digest = (digest ^ (uint8_t)(word >> shift)) * DIGEST_PRIME;
	return digest;
}

static void add_to_body(struct block_code *code, uint32_t word)
{
	code->digest = add_word(code->digest, word);
	code->has_body = true;
}

static void add_jump(struct block_code *code, struct block_jump jump)
{
	if (code->jump_count < MOST_BLOCK_JUMPS)
		code->jumps[code->jump_count++] = jump;
}

static bool is_x86_nop(const uint8_t *bytes, unsigned length)
{
	for (; length > 1 && (*bytes == 0x66 || *bytes == 0x2e); length--)
		bytes++;
	return length == 1 ? bytes[0] == 0x90 : bytes[0] == 0x0f && bytes[1] == 0x1f;
}

/* Any wide field may be an address, and so may what follows one. */
static unsigned x86_stable_length(const struct x86_instruction *instruction)
{
	return instruction->relative_at
		       ?: instruction->displacement_at
				  ?: instruction->immediate_at ?: instruction->length;
}

static void read_x86(struct block_code *code, const uint8_t *bytes, const struct basic_block *block)
{
	for (uint32_t at = 0; at < block->size;) {
		const uint8_t *start = bytes + at;
		struct x86_instruction next = x86_decode(start, block->size - at);
		at += next.length;
		if (next.flow == X86_BRANCH || next.flow == X86_JUMP) {
			int64_t distance = next.relative_at
						   ? (int32_t)load_le32(start + next.relative_at)
						   : (int8_t)start[next.length - 1];
			add_jump(code, (struct block_jump){block->address + at + distance,
							   next.length, next.flow == X86_BRANCH});
			continue;
		}
		code->jump_count = 0;
		/* What follows an instruction of unknown length cannot be told from addresses. */
		if (next.flow == X86_UNKNOWN)
			return;
		if (is_x86_nop(start, next.length))
			continue;
		for (unsigned i = 0; i < x86_stable_length(&next); i++)
			add_to_body(code, start[i]);
	}
}

struct encoding {
	uint32_t mask, bits;
};

/* Linkers rewrite these, or clang adds them to reach a block that is far away. */
static const struct encoding aarch64_unstable[] = {
	{0xffffffff, 0xd503201f}, /* nop */
	{0x1f000000, 0x10000000}, /* adr, adrp */
	{0xff800000, 0x91000000}, /* add of an immediate */
	{0x3b000000, 0x39000000}, /* load or store at an unsigned offset */
	{0x3b000000, 0x18000000}, /* load of a literal */
	{0xfffffc1f, 0xd61f0000}, /* br */
	{0xffffffff, 0xf81f0ff0}, /* str x16, [sp, -16]! */
	{0xffffffff, 0xf84107f0}, /* ldr x16, [sp], 16 */
};

static const struct {
	struct encoding encoding;
	unsigned shift, width; /* of the distance */
} aarch64_jumps[] = {
	{{0xfc000000, 0x14000000}, 0, 26}, /* b */
	{{0xff000000, 0x54000000}, 5, 19}, /* b.cond */
	{{0x7e000000, 0x34000000}, 5, 19}, /* cbz, cbnz */
	{{0x7e000000, 0x36000000}, 5, 14}, /* tbz, tbnz */
};

static const struct encoding aarch64_call = {0xfc000000, 0x94000000};

static bool is_encoded(uint32_t word, const struct encoding *encoding)
{
	return (word & encoding->mask) == encoding->bits;
}

static bool take_aarch64_jump(struct block_code *code, uint32_t word, uint64_t address)
{
	for (size_t i = 0; i < COUNT_OF(aarch64_jumps); i++) {
		if (!is_encoded(word, &aarch64_jumps[i].encoding))
			continue;
		uint64_t sign = (uint64_t)1 << (aarch64_jumps[i].width - 1);
		uint64_t field = word >> aarch64_jumps[i].shift & (2 * sign - 1);
		add_jump(code,
			 (struct block_jump){address + 4 * ((field ^ sign) - sign), 4, i > 0});
		return true;
	}
	return false;
}

static void read_aarch64(struct block_code *code, const uint8_t *bytes,
			 const struct basic_block *block)
{
	/* The code that reads a jump table depends on how far apart its targets lie. */
	if (block->flags & BLOCK_JUMPS_INDIRECTLY)
		return;
	for (uint32_t at = 0; at + 4 <= block->size; at += 4) {
		uint32_t word = load_le32(bytes + at);
		if (take_aarch64_jump(code, word, block->address + at))
			continue;
		code->jump_count = 0;
		bool is_stable = true;
		for (size_t i = 0; i < COUNT_OF(aarch64_unstable); i++)
			is_stable &= !is_encoded(word, &aarch64_unstable[i]);
		if (is_stable)
			add_to_body(code,
				    is_encoded(word, &aarch64_call) ? aarch64_call.bits : word);
	}
}

struct block_code block_code_read(const struct block_map *map, const struct basic_block *block)
{
	struct block_code code = {.digest = DIGEST_START};
	const uint8_t *bytes = binary_bytes(map->binary, block->address, block->size);
	if (bytes && map->binary->machine == EM_X86_64)
		read_x86(&code, bytes, block);
	else if (bytes && map->binary->machine == EM_AARCH64)
		read_aarch64(&code, bytes, block);
	else
		code.has_body = block->size > 0;
	return code;
}

uint64_t block_code_shape(const struct block_map *map, uint32_t function)
{
	uint64_t shape = 0;
	EACH_BLOCK (block, map, function) {
		struct block_code code = block_code_read(map, block);
		/* Without the shift, a sum could miss that two blocks have traded their ids. */
		uint64_t digest = add_word(code.digest, block->id);
		if (code.has_body)
			shape += (digest ^ digest >> 32) * DIGEST_PRIME;
	}
	return shape;
}

/* That of clang 22, which is the earliest that is known to get this right. */
#define SOUND_AARCH64_VERSION 5

static const struct encoding aarch64_frame_signs[] = {
	{0xfc000000, 0x94000000}, /* bl */
	{0xfeff0000, 0xd63f0000}, /* blr, with or without authentication */
	{0x3f80001f, 0x1100001f}, /* add or sub of an immediate, into sp */
	{0x0a0003e0, 0x080003e0}, /* load or store by sp */
};

bool block_code_can_split(const struct block_map *map, uint32_t function)
{
	if (map->binary->machine != EM_AARCH64 || map->versions[function] >= SOUND_AARCH64_VERSION)
		return true;
	EACH_BLOCK (block, map, function) {
		const uint8_t *bytes = binary_bytes(map->binary, block->address, block->size);
		for (uint32_t at = 0; bytes && at + 4 <= block->size; at += 4)
			for (size_t i = 0; i < COUNT_OF(aarch64_frame_signs); i++)
				if (is_encoded(load_le32(bytes + at), &aarch64_frame_signs[i]))
					return false;
	}
	return true;
}
