#include "binary/block_map.h"

#include <stdlib.h>

#include "binary/dwarf/cursor.h"
#include "binary/elf_section.h"

#define SECTION_TYPE 0x6fff4c0a

enum {
	FIRST_VERSION = 2, /* earlier ones have no ids */
	WIDE_FEATURES_VERSION = 5,
	LAST_VERSION = 5,
};

/* What a function's entry has beyond the plain blocks. */
enum feature {
	HAS_ENTRY_COUNT = 1 << 0,
	HAS_FREQUENCIES = 1 << 1,
	HAS_SUCCESSORS = 1 << 2,
	HAS_SEVERAL_PARTS = 1 << 3,
	OMITS_BLOCKS = 1 << 4,
	HAS_CALL_OFFSETS = 1 << 5,
	HAS_HASHES = 1 << 6,
	HAS_SECOND_COUNTS = 1 << 7,
	KNOWN_FEATURES = (1 << 8) - 1,
};

struct reader {
	struct block_map *map;
	struct cursor cursor;
	bool is_cut_short;

	/* Of the entry that is being read: */
	unsigned version, features;
	uint32_t function; /* NO_INDEX if none starts at its address */
	bool fits;
};

static uint64_t take_number(struct reader *reader, size_t size)
{
	reader->is_cut_short |= reader->cursor.left < size;
	return cursor_take_number(&reader->cursor, size);
}

static uint64_t take_leb128(struct reader *reader)
{
	reader->is_cut_short |= !reader->cursor.left;
	return cursor_take_leb128(&reader->cursor);
}

/* Of things that take a byte or more each. */
static uint64_t take_count(struct reader *reader)
{
	uint64_t count = take_leb128(reader);
	reader->is_cut_short |= count > reader->cursor.left;
	return reader->is_cut_short ? 0 : count;
}

static uint32_t take_field(struct reader *reader)
{
	uint64_t number = take_leb128(reader);
	reader->fits &= number <= INT32_MAX;
	return number;
}

/* @end is that of the block before. */
static struct basic_block take_block(struct reader *reader, uint64_t end, uint32_t part)
{
	struct basic_block block = {.id = take_field(reader), .part = part};
	block.address = end + take_field(reader);
	uint64_t size = 0;
	for (uint64_t n = reader->features & HAS_CALL_OFFSETS ? take_count(reader) : 0; n > 0; n--)
		size += take_field(reader);
	size += take_field(reader);
	reader->fits &= size <= INT32_MAX;
	block.size = size;
	block.flags = take_field(reader);
	if (reader->features & HAS_HASHES)
		take_number(reader, 8);
	return block;
}

static enum of_status read_part(struct reader *reader, bool is_first, struct of_error *err)
{
	const struct binary *binary = reader->map->binary;
	uint64_t start = take_number(reader, gelf_getclass(binary->elf) == ELFCLASS64 ? 8 : 4);
	uint32_t part = binary_find_start(binary, start);
	if (is_first)
		reader->function = part;
	if (reader->features & OMITS_BLOCKS) {
		take_leb128(reader);
		reader->function = NO_INDEX;
		return OF_OK;
	}
	uint64_t end = start;
	for (uint64_t n = take_count(reader); n > 0 && !reader->is_cut_short; n--) {
		struct basic_block block = take_block(reader, end, part);
		TRY(ARRAY_PUSH(reader->map->blocks, block, err));
		end = block.address + block.size;
	}
	/* A part that has only empty blocks lies at the address of whatever follows it. */
	reader->fits &= (end == start && !is_first) ||
			(part != NO_INDEX && binary->functions.items[part].size == end - start &&
			 binary_bytes(binary, start, end - start));
	return OF_OK;
}

static void skip_profile(struct reader *reader, size_t blocks)
{
	unsigned features = reader->features, second = features & HAS_SECOND_COUNTS ? 1 : 0;
	if (features & HAS_ENTRY_COUNT)
		take_leb128(reader);
	for (size_t i = 0; features & (HAS_FREQUENCIES | HAS_SUCCESSORS) && i < blocks; i++) {
		for (unsigned n = (features & HAS_FREQUENCIES ? 1 : 0) + second; n > 0; n--)
			take_leb128(reader);
		uint64_t successors = features & HAS_SUCCESSORS ? take_count(reader) : 0;
		for (uint64_t n = successors * (2 + second); n > 0; n--)
			take_leb128(reader);
	}
}

static enum of_status read_header(struct reader *reader, struct of_error *err)
{
	unsigned version = reader->version = take_number(reader, 1);
	reader->features = take_number(reader, version < WIDE_FEATURES_VERSION ? 1 : 2);
	if (version >= FIRST_VERSION && version <= LAST_VERSION &&
	    !(reader->features & ~KNOWN_FEATURES))
		return OF_OK;
	return FAIL(err, OF_E_INPUT,
		    "%s: its block map has version %u and features 0x%x, which this release cannot "
		    "read; build with a clang from 19 to 22",
		    reader->map->binary->path, version, reader->features);
}

static enum of_status read_entry(struct reader *reader, struct of_error *err)
{
	struct block_map *map = reader->map;
	TRY(read_header(reader, err));
	reader->function = NO_INDEX;
	reader->fits = true;
	size_t first = map->blocks.count;
	uint64_t parts = reader->features & HAS_SEVERAL_PARTS ? take_count(reader) : 1;
	for (uint64_t i = 0; i < parts; i++)
		TRY(read_part(reader, i == 0, err));
	skip_profile(reader, map->blocks.count - first);
	if (reader->is_cut_short || map->blocks.count >= NO_INDEX)
		return FAIL(err, OF_E_INPUT, "%s: its block map is damaged; link it again",
			    map->binary->path);
	/* Some linkers keep the entries of functions that they have dropped or folded. */
	uint32_t function = reader->function;
	bool is_wanted = function != NO_INDEX && !map->spans[function].count &&
			 map->binary->functions.items[function].kind == CODE_FUNCTION;
	if (is_wanted && reader->fits) {
		map->spans[function] = (struct index_span){first, map->blocks.count - first};
		map->versions[function] = reader->version;
		map->functions++;
	} else {
		map->mismatches += is_wanted;
		map->blocks.count = first;
	}
	return OF_OK;
}

static enum of_status read_sections(struct block_map *map, Elf *elf, struct of_error *err)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL;
	     elf && (section = elf_section_next(elf, section, SECTION_TYPE, &header));) {
		if (header.sh_flags & SHF_COMPRESSED)
			return FAIL(err, OF_E_INPUT,
				    "%s: its block map is compressed; leave .llvm_bb_addr_map out "
				    "of --compress-sections",
				    map->binary->path);
		const Elf_Data *data = elf_rawdata(section, NULL);
		struct reader reader = {.map = map};
		if (data && data->d_buf)
			reader.cursor = (struct cursor){elf, data->d_buf, data->d_size};
		while (reader.cursor.left)
			TRY(read_entry(&reader, err));
	}
	return OF_OK;
}

enum of_status block_map_read(struct block_map *map, const struct binary *binary,
			      struct of_error *err)
{
	map->binary = binary;
	TRY(ALLOCATE(map->spans, binary->functions.count, err));
	TRY(ALLOCATE(map->versions, binary->functions.count, err));
	if (!binary->elf)
		return OF_OK;
	TRY(read_sections(map, binary->elf, err));
	return map->functions ? OF_OK : read_sections(map, binary->debug_elf, err);
}

void block_map_deinit(struct block_map *map)
{
	free(map->blocks.items);
	free(map->spans);
	free(map->versions);
}

bool block_map_exists(const struct binary *binary)
{
	GElf_Shdr header;
	return (binary->elf && elf_section_next(binary->elf, NULL, SECTION_TYPE, &header)) ||
	       (binary->debug_elf &&
		elf_section_next(binary->debug_elf, NULL, SECTION_TYPE, &header));
}

enum of_status block_map_require(const struct block_map *map, struct of_error *err)
{
	const struct binary *binary = map->binary;
	if (map->functions)
		return OF_OK;
	if (map->mismatches)
		return FAIL(err, OF_E_INPUT,
			    "%s: its block map does not fit its code; use the file as the linker "
			    "wrote it",
			    binary->path);
	/* The C runtime of any program is gcc's work, so only the lack of clang's name tells. */
	bool is_gcc = binary->elf && elf_section_has_text(binary->elf, ".comment", "GCC: ") &&
		      !elf_section_has_text(binary->elf, ".comment", "clang");
	return FAIL(err, OF_E_INPUT,
		    "%s: has no block map%s; compile with clang 19 or later and "
		    "-fbasic-block-address-map or, with LTO, link with lld and "
		    "-Wl,--lto-basic-block-address-map",
		    binary->path, is_gcc ? ", and gcc, which built it, cannot write one" : "");
}
