/* Compressed parts of an ELF file. libelf and libdwarf each know only some of the methods. */
#ifndef BINARY_UNPACK_H
#define BINARY_UNPACK_H

#include <gelf.h>

#include "base/arena.h"

/* For a message about a section that cannot be unpacked. */
#if defined(ORDERFILE_WITHOUT_ZSTD) || defined(ORDERFILE_WITHOUT_LZMA)
#define UNPACK_FAILURE                                                                             \
	"damaged, or needs libzstd or liblzma, which this orderfile was built without"
#else
#define UNPACK_FAILURE "damaged"
#endif

struct section_content {
	const uint8_t *bytes; /* NULL if the section is damaged */
	size_t size;
};

/* The size that unpack_section() would give, without the work. */
size_t unpacked_size(Elf *elf, Elf_Scn *section);

/*
 * The content of @section: the file's own bytes or, in @arena, what they unpack to with zlib or
 * zstd. Only a lack of memory is a failure.
 */
enum of_status unpack_section(Elf *elf, Elf_Scn *section, struct arena *arena,
			      struct section_content *out, struct of_error *err);

/* The same for a section that is one xz stream. */
enum of_status unpack_xz_section(Elf_Scn *section, struct arena *arena, struct section_content *out,
				 struct of_error *err);

#endif
