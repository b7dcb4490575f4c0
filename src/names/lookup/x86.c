#include "names/lookup/x86.h"

#include <stdbool.h>
#include <string.h>

/*
 * What follows each opcode, sixteen to a row:
 *   .  nothing       b  8 bits         w  16 bits        z  16 or 32 bits     v  16, 32 or 64 bits
 *   m  ModRM         B  ModRM and b    Z  ModRM and z    f  B for TEST, or m  F  Z for TEST, or m
 *   j  a 32-bit jump o  a 64-bit address                 e  24 bits           p  it is a prefix
 */
static const char first_map[] = "mmmmbz..mmmmbz.."
				"mmmmbz..mmmmbz.."
				"mmmmbzp.mmmmbzp."
				"mmmmbzp.mmmmbzp."
				"pppppppppppppppp"
				"................"
				"...mppppzZbB...."
				"bbbbbbbbbbbbbbbb"
				"BZ.Bmmmmmmmmmmmm"
				"................"
				"oooo....bz......"
				"bbbbbbbbvvvvvvvv"
				"BBw...BZe.w..b.."
				"mmmm....mmmmmmmm"
				"bbbbbbbbjj.b...."
				"p.pp..fF......mm";

/* After 0F. */
static const char second_map[] = "mmmm.........m.B"
				 "mmmmmmmmmmmmmmmm"
				 "mmmm....mmmmmmmm"
				 "................"
				 "mmmmmmmmmmmmmmmm"
				 "mmmmmmmmmmmmmmmm"
				 "mmmmmmmmmmmmmmmm"
				 "BBBBmmm.mmmmmmmm"
				 "jjjjjjjjjjjjjjjj"
				 "mmmmmmmmmmmmmmmm"
				 "...mBm.....mBmmm"
				 "mmmmmmmmmmBmmmmm"
				 "mmBmBBBm........"
				 "mmmmmmmmmmmmmmmm"
				 "mmmmmmmmmmmmmmmm"
				 "mmmmmmmmmmmmmmmm";

enum {
	MOST_PREFIXES = 14,
	WINDOW = 32, /* those and the longest rest */
};

struct decoder {
	uint8_t bytes[WINDOW];
	unsigned at;
	bool has_16_bit_operands, has_64_bit_operands;
	struct x86_instruction instruction;
};

static void read_prefixes(struct decoder *decoder)
{
	for (; decoder->at < MOST_PREFIXES && first_map[decoder->bytes[decoder->at]] == 'p';
	     decoder->at++) {
		decoder->has_16_bit_operands |= decoder->bytes[decoder->at] == 0x66;
		decoder->has_64_bit_operands = (decoder->bytes[decoder->at] & 0xf8) == 0x48;
	}
}

/* Moves past @escape_length bytes and the opcode, which is in the numbered @map. */
static char read_escaped_opcode(struct decoder *decoder, unsigned escape_length, unsigned map)
{
	decoder->at += escape_length + 1;
	if (map == 1)
		return second_map[decoder->bytes[decoder->at - 1]];
	return map == 3 ? 'B' : 'm';
}

static char read_opcode(struct decoder *decoder)
{
	const uint8_t *next = decoder->bytes + decoder->at;
	switch (next[0]) {
	case 0x0f:
		if (next[1] == 0x38 || next[1] == 0x3a)
			return read_escaped_opcode(decoder, 2, next[1] == 0x38 ? 2 : 3);
		return read_escaped_opcode(decoder, 1, 1);
	case 0xc5: /* VEX */
		return read_escaped_opcode(decoder, 2, 1);
	case 0xc4:
		return read_escaped_opcode(decoder, 3, next[1] & 0x1f);
	case 0x62: /* EVEX */
		return read_escaped_opcode(decoder, 4, next[1] & 7);
	default:
		decoder->at++;
		return first_map[next[0]];
	}
}

static void read_memory_operand(struct decoder *decoder)
{
	unsigned mode = decoder->bytes[decoder->at] >> 6, base = decoder->bytes[decoder->at] & 7;
	decoder->at++;
	if (mode == 0 && base == 5) {
		decoder->instruction.relative_at = decoder->at;
		decoder->at += 4;
		return;
	}
	if (mode != 3 && base == 4)
		base = decoder->bytes[decoder->at++] & 7;
	if (mode == 2 || (mode == 0 && base == 5)) {
		decoder->instruction.displacement_at = decoder->at;
		decoder->at += 4;
	}
	decoder->at += mode == 1;
}

static unsigned immediate_size(const struct decoder *decoder, char form)
{
	unsigned word = decoder->has_16_bit_operands && !decoder->has_64_bit_operands ? 2 : 4;
	switch (form) {
	case 'b':
	case 'B':
		return 1;
	case 'w':
		return 2;
	case 'e':
		return 3;
	case 'j':
		return 4;
	case 'z':
	case 'Z':
		return word;
	case 'v':
		return decoder->has_64_bit_operands ? 8 : word;
	case 'o':
		return 8;
	default:
		return 0;
	}
}

/* Opcodes that 64-bit mode lacks, or that lead to encodings which this decoder does not know. */
static const uint8_t unknown_opcodes[] = {0x06, 0x07, 0x0e, 0x16, 0x17, 0x1e, 0x1f,
					  0x27, 0x2f, 0x37, 0x3f, 0x60, 0x61, 0x82,
					  0x9a, 0xce, 0xd4, 0xd5, 0xd6, 0xea};

static enum x86_flow flow_after_escape(uint8_t opcode)
{
	if (opcode >> 4 == 8)
		return X86_BRANCH;
	if (opcode == 0x0b || opcode == 0xb9 || opcode == 0xff)
		return X86_END;
	return opcode == 0x78 ? X86_UNKNOWN : X86_PLAIN;
}

static enum x86_flow flow_of(const uint8_t *opcode, size_t prefix_count)
{
	unsigned extension = opcode[1] >> 3 & 7;
	switch (opcode[0]) {
	case 0x0f:
		return flow_after_escape(opcode[1]);
	case 0x70 ... 0x7f:
	case 0xe0 ... 0xe3:
		return X86_BRANCH;
	case 0xe8:
		return X86_CALL;
	case 0xe9:
	case 0xeb:
		return X86_JUMP;
	case 0xc2:
	case 0xc3:
	case 0xca:
	case 0xcb:
	case 0xcf:
	case 0xf4:
		return X86_END;
	case 0xff:
		return extension >> 1 == 1   ? X86_INDIRECT_CALL
		       : extension >> 1 == 2 ? X86_INDIRECT_JUMP
					     : X86_PLAIN;
	case 0x8f: /* XOP, unless it is POP */
		return extension ? X86_UNKNOWN : X86_PLAIN;
	case 0xa0 ... 0xa3: /* the address has 32 bits after 67 */
		return memchr(opcode - prefix_count, 0x67, prefix_count) ? X86_UNKNOWN : X86_PLAIN;
	default:
		return memchr(unknown_opcodes, opcode[0], sizeof unknown_opcodes) ? X86_UNKNOWN
										  : X86_PLAIN;
	}
}

struct x86_instruction x86_decode(const uint8_t *code, size_t available)
{
	struct decoder decoder = {0};
	memcpy(decoder.bytes, code, available < WINDOW ? available : WINDOW);
	read_prefixes(&decoder);
	decoder.instruction.flow = flow_of(decoder.bytes + decoder.at, decoder.at);
	char form = read_opcode(&decoder);
	if (form == 'f' || form == 'F') {
		bool is_test = (decoder.bytes[decoder.at] >> 3 & 7) < 2;
		form = !is_test ? 'm' : form == 'f' ? 'B' : 'Z';
	}
	if (form == 'm' || form == 'B' || form == 'Z')
		read_memory_operand(&decoder);
	unsigned size = immediate_size(&decoder, form);
	if (form == 'j')
		decoder.instruction.relative_at = decoder.at;
	else if (size >= 4)
		decoder.instruction.immediate_at = decoder.at;
	decoder.instruction.length = decoder.at + size;
	if (decoder.instruction.length > available)
		return (struct x86_instruction){.length = available};
	return decoder.instruction;
}
