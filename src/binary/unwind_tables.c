/* .eh_frame is specified by the Linux Standard Base, and .ARM.exidx by Arm's exception ABI. */
#include "binary/unwind_tables.h"

#include <dwarf.h>
#include <inttypes.h>

#include "base/text.h"
#include "binary/dwarf/cursor.h"
#include "binary/elf_section.h"

enum {
	ENCODING_FORMAT = 0x0f,
	ARM_ENTRY_SIZE = 8,
	ARM_CANNOT_UNWIND = 1,
};

/* Bytes of the file, which know their link address. */
struct table {
	struct cursor cursor;
	const uint8_t *start;
	uint64_t address;
};

struct reader {
	struct binary *binary;
	code_symbol_array *symbols;
	unsigned pointer_size;
};

/* With a @size of 0, the table reaches to the end of its segment. */
static struct table table_at(const struct binary *binary, uint64_t address, uint64_t size)
{
	ARRAY_EACH (segment, binary->segments)
		if (!size && address - segment->address < segment->file_size)
			size = segment->file_size - (address - segment->address);
	const uint8_t *bytes = binary_bytes(binary, address, size);
	return (struct table){{binary->elf, bytes, bytes ? size : 0}, bytes, address};
}

static struct table table_of_segment(const struct binary *binary, unsigned type)
{
	GElf_Phdr header;
	for (int i = 0; gelf_getphdr(binary->elf, i, &header); i++)
		if (header.p_type == type && header.p_filesz)
			return table_at(binary, header.p_vaddr, header.p_filesz);
	return (struct table){0};
}

static uint64_t sign_extend(uint64_t number, unsigned bits)
{
	uint64_t sign = UINT64_C(1) << (bits - 1);
	return ((number & (sign | (sign - 1))) ^ sign) - sign;
}

/* NO_ADDRESS for an encoding that no linker leaves in a table of functions. */
static uint64_t take_pointer(const struct reader *reader, struct table *table, unsigned encoding)
{
	uint64_t place = table->address + (table->cursor.at - table->start);
	unsigned width = encoding & 7;
	if (width == DW_EH_PE_uleb128 || width > DW_EH_PE_udata8)
		return NO_ADDRESS;
	unsigned size = width ? 1u << (width - 1) : reader->pointer_size;
	uint64_t number = cursor_take_number(&table->cursor, size);
	if (encoding & 8)
		number = sign_extend(number, 8 * size);
	unsigned base = encoding & ~ENCODING_FORMAT;
	if (base && base != DW_EH_PE_pcrel)
		return NO_ADDRESS;
	number += base ? place : 0;
	return reader->pointer_size == 4 ? (uint32_t)number : number;
}

/* The bytes of code from @address on. The linker's stubs, which it describes too, do not count. */
static uint64_t room_at(const struct binary *binary, uint64_t address)
{
	const struct section *section =
		binary_section_of(binary, &(struct function){.address = address});
	if (section && (text_after(section->name, ".plt") || text_equals(section->name, ".iplt")))
		return 0;
	if (section)
		return section->size - (address - section->address);
	ARRAY_EACH (segment, binary->segments)
		if (segment->executable && address - segment->address < segment->file_size)
			return segment->file_size - (address - segment->address);
	return 0;
}

static enum of_status add_function(struct reader *reader, uint64_t address, uint64_t size,
				   struct of_error *err)
{
	address = binary_code_address(reader->binary, address);
	/* Address 0 is what a linker leaves for code that it dropped. */
	if (!address || !size || size > room_at(reader->binary, address))
		return OF_OK;
	struct code_symbol symbol = {
		.address = address, .size = size, .section_end = address + size};
	TRY(arena_format(&reader->binary->arena, &symbol.name, err, "0x%" PRIx64, address));
	return ARRAY_PUSH(*reader->symbols, symbol, err);
}

/* The next record of @table, past its length. It is empty at the end. */
static struct table take_record(struct table *table)
{
	size_t offset_size;
	uint64_t length = cursor_take_length(&table->cursor, &offset_size);
	struct table record = *table;
	record.cursor.left = length <= record.cursor.left ? length : 0;
	cursor_skip(&table->cursor, length);
	return record;
}

/* How the records that share this CIE write addresses, or DW_EH_PE_omit if they are of no use. */
static unsigned read_encoding(const struct reader *reader, struct table common)
{
	struct cursor *cursor = &common.cursor;
	if (cursor->left < 8 || cursor_take_number(cursor, 4) != 0)
		return DW_EH_PE_omit;
	unsigned version = cursor_take_number(cursor, 1);
	const char *letters = (const char *)cursor->at;
	size_t length = strnlen(letters, cursor->left);
	/* The record of a signal's return path starts a byte early, inside the code before it. */
	if (length == cursor->left || (length && *letters != 'z') || strchr(letters, 'S'))
		return DW_EH_PE_omit;
	cursor_skip(cursor, length + 1 + (version >= 4 ? 2 : 0));
	cursor_take_leb128(cursor); /* the factors for code and for data */
	cursor_take_leb128(cursor);
	if (version == 1) /* the register of the return address */
		cursor_skip(cursor, 1);
	else
		cursor_take_leb128(cursor);
	cursor_take_leb128(cursor); /* the size of what the letters announce */
	for (; *letters && *letters != 'R'; letters++) {
		if (*letters == 'L')
			cursor_skip(cursor, 1);
		if (*letters == 'P' &&
		    take_pointer(reader, &common, cursor_take_number(cursor, 1) & 7) == NO_ADDRESS)
			return DW_EH_PE_omit;
	}
	return *letters ? cursor_take_number(cursor, 1) : DW_EH_PE_absptr;
}

static struct table find_frames(const struct reader *reader)
{
	ARRAY_EACH (section, reader->binary->sections)
		if (text_equals(section->name, ".eh_frame") && section->in_file && section->size)
			return table_at(reader->binary, section->address, section->size);
	struct table header = table_of_segment(reader->binary, PT_GNU_EH_FRAME);
	if (header.cursor.left < 8 || header.start[0] != 1)
		return (struct table){0};
	cursor_skip(&header.cursor, 4);
	return table_at(reader->binary, take_pointer(reader, &header, header.start[1]), 0);
}

static enum of_status read_frames(struct reader *reader, struct of_error *err)
{
	const struct table whole = find_frames(reader);
	for (struct table rest = whole; rest.cursor.left;) {
		struct table record = take_record(&rest), common = whole;
		if (record.cursor.left < 4)
			break;
		uint64_t place = record.cursor.at - whole.start;
		uint64_t distance = cursor_take_number(&record.cursor, 4);
		if (!distance || distance > place)
			continue;
		cursor_skip(&common.cursor, place - distance);
		unsigned encoding = read_encoding(reader, take_record(&common));
		uint64_t address = take_pointer(reader, &record, encoding);
		uint64_t size = take_pointer(reader, &record, encoding & ENCODING_FORMAT);
		TRY(add_function(reader, address, size, err));
	}
	return OF_OK;
}

static uint64_t arm_entry_address(const struct table *table, size_t index)
{
	size_t offset = index * ARM_ENTRY_SIZE;
	uint64_t distance =
		sign_extend(elf_read_number(table->cursor.elf, table->start + offset, 4), 31);
	return (uint32_t)(table->address + offset + distance) & ~UINT64_C(1);
}

/*
 * An entry reaches to the next. One that says "cannot unwind" may be the linker's own, at the end
 * of the code before it, so it shows no function.
 */
static enum of_status read_arm_index(struct reader *reader, struct of_error *err)
{
	struct table table = table_of_segment(reader->binary, PT_ARM_EXIDX);
	size_t count = table.cursor.left / ARM_ENTRY_SIZE;
	for (size_t i = 0; i < count; i++) {
		const uint8_t *action = table.start + i * ARM_ENTRY_SIZE + 4;
		if (elf_read_number(table.cursor.elf, action, 4) == ARM_CANNOT_UNWIND)
			continue;
		uint64_t address = arm_entry_address(&table, i);
		uint64_t size = room_at(reader->binary, address);
		if (i + 1 < count && arm_entry_address(&table, i + 1) - address < size)
			size = arm_entry_address(&table, i + 1) - address;
		TRY(add_function(reader, address, size, err));
	}
	return OF_OK;
}

enum of_status unwind_tables_read(struct binary *binary, code_symbol_array *symbols,
				  struct of_error *err)
{
	struct reader reader = {binary, symbols, gelf_getclass(binary->elf) == ELFCLASS32 ? 4 : 8};
	TRY(read_frames(&reader, err));
	return binary->machine == EM_ARM ? read_arm_index(&reader, err) : OF_OK;
}
