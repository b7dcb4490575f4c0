#include "binary/unpack.h"

#include <zlib.h>
#ifndef ORDERFILE_WITHOUT_LZMA
#include <lzma.h>
#endif
#ifndef ORDERFILE_WITHOUT_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif

#include "base/bytes.h"
#include "base/text.h"
#include "binary/elf_section.h"

enum method {
	METHOD_NONE,
	METHOD_ZLIB, /* this and the next are the numbers in a compression header */
	METHOD_ZSTD,
	METHOD_DAMAGED,
};

/* No stream of each kind can grow more than this, so a header that says so is damaged. */
enum {
	ZLIB_GREATEST_RATIO = 1032,
	ZSTD_GREATEST_RATIO = 32768,
	GNU_HEADER_SIZE = 12,
};

#define XZ_GREATEST_SIZE (UINT64_C(1) << 30)

struct packing {
	enum method method;
	const uint8_t *bytes;
	size_t size;
	uint64_t unpacked_size;
};

static bool has_gnu_name(Elf *elf, const GElf_Shdr *header)
{
	size_t names;
	const char *name = elf_getshdrstrndx(elf, &names) == 0
				   ? elf_strptr(elf, names, header->sh_name)
				   : NULL;
	return name && text_after(name, ".zdebug");
}

static struct packing read_packing(Elf *elf, Elf_Scn *section)
{
	const struct packing damaged = {.method = METHOD_DAMAGED};
	GElf_Shdr header;
	const Elf_Data *data = elf_rawdata(section, NULL);
	if (!data || !data->d_buf || !gelf_getshdr(section, &header))
		return damaged;
	const uint8_t *bytes = data->d_buf;
	size_t size = data->d_size, word = gelf_getclass(elf) == ELFCLASS32 ? 4 : 8;
	struct packing packing = {METHOD_NONE, bytes, size, size};
	if (header.sh_flags & SHF_COMPRESSED) {
		uint64_t type = size > 3 * word ? elf_read_number(elf, bytes, 4) : 0;
		if (type != METHOD_ZLIB && type != METHOD_ZSTD)
			return damaged;
		packing = (struct packing){type, bytes + 3 * word, size - 3 * word,
					   elf_read_number(elf, bytes + word, word)};
	} else if (has_gnu_name(elf, &header)) {
		if (size <= GNU_HEADER_SIZE || memcmp(bytes, "ZLIB", 4) != 0)
			return damaged;
		packing = (struct packing){METHOD_ZLIB, bytes + GNU_HEADER_SIZE,
					   size - GNU_HEADER_SIZE,
					   __builtin_bswap64(load_le64(bytes + 4))};
	}
	uint64_t ratio = packing.method == METHOD_ZSTD ? ZSTD_GREATEST_RATIO : ZLIB_GREATEST_RATIO;
	bool is_possible = packing.unpacked_size / ratio <= packing.size &&
			   packing.unpacked_size == (size_t)packing.unpacked_size;
	return is_possible ? packing : damaged;
}

size_t unpacked_size(Elf *elf, Elf_Scn *section)
{
	return read_packing(elf, section).unpacked_size;
}

enum of_status unpack_section(Elf *elf, Elf_Scn *section, struct arena *arena,
			      struct section_content *out, struct of_error *err)
{
	struct packing packing = read_packing(elf, section);
	*out = (struct section_content){0};
	if (packing.method == METHOD_NONE)
		*out = (struct section_content){packing.bytes, packing.size};
	if (packing.method == METHOD_NONE || packing.method == METHOD_DAMAGED)
		return OF_OK;
	uint8_t *bytes;
	TRY(ARENA_ALLOCATE(arena, bytes, packing.unpacked_size, err));
	bool is_whole = false, lacks_memory = false;
	if (packing.method == METHOD_ZSTD) {
#ifndef ORDERFILE_WITHOUT_ZSTD
		size_t result =
			ZSTD_decompress(bytes, packing.unpacked_size, packing.bytes, packing.size);
		is_whole = result == packing.unpacked_size;
		lacks_memory = ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation;
#endif
	} else {
		uLongf size = packing.unpacked_size;
		int result = uncompress(bytes, &size, packing.bytes, packing.size);
		is_whole = result == Z_OK && size == packing.unpacked_size;
		lacks_memory = result == Z_MEM_ERROR;
	}
	if (is_whole)
		*out = (struct section_content){bytes, packing.unpacked_size};
	return lacks_memory ? FAIL_NO_MEMORY(err) : OF_OK;
}

enum of_status unpack_xz_section(Elf_Scn *section, struct arena *arena, struct section_content *out,
				 struct of_error *err)
{
	*out = (struct section_content){0};
#ifdef ORDERFILE_WITHOUT_LZMA
	(void)section, (void)arena, (void)err;
#else
	const Elf_Data *data = elf_rawdata(section, NULL);
	if (!data || !data->d_buf)
		return OF_OK;
	__attribute__((cleanup(lzma_end))) lzma_stream stream = LZMA_STREAM_INIT;
	lzma_ret result = lzma_stream_decoder(&stream, XZ_GREATEST_SIZE, 0);
	stream.next_in = data->d_buf;
	stream.avail_in = data->d_size;
	AUTO_FREE ARRAY(uint8_t) unpacked = {0};
	while (result == LZMA_OK && stream.total_out < XZ_GREATEST_SIZE) {
		TRY(ARRAY_RESERVE(unpacked, stream.total_out + data->d_size + 1, err));
		stream.next_out = unpacked.items + stream.total_out;
		stream.avail_out = unpacked.capacity - stream.total_out;
		result = lzma_code(&stream, LZMA_FINISH);
	}
	if (result != LZMA_STREAM_END || !unpacked.items)
		return result == LZMA_MEM_ERROR ? FAIL_NO_MEMORY(err) : OF_OK;
	uint8_t *kept;
	TRY(ARENA_ALLOCATE(arena, kept, stream.total_out, err));
	*out = (struct section_content){memcpy(kept, unpacked.items, stream.total_out),
					stream.total_out};
#endif
	return OF_OK;
}
