#include "linker/linker.h"

#include <gelf.h>

#include "base/text.h"
#include "binary/elf_section.h"

const char *linker_name(enum linker linker)
{
	static const char *const names[] = {
		[LINKER_UNKNOWN] = "the linker", [LINKER_BFD] = "GNU ld",
		[LINKER_GOLD] = "gold",		 [LINKER_LLD] = "lld",
		[LINKER_MOLD] = "mold",
	};
	return names[linker];
}

static bool comment_mentions(Elf *elf, const char *text)
{
	const Elf_Data *data =
		elf_rawdata(elf_section_find(elf, ".comment", &(GElf_Shdr){0}), NULL);
	return data && data->d_buf && memmem(data->d_buf, data->d_size, text, strlen(text));
}

enum linker linker_of_binary(const struct binary *binary)
{
	Elf *elf = binary->elf;
	if (!elf)
		return LINKER_UNKNOWN;
	if (comment_mentions(elf, "mold "))
		return LINKER_MOLD;
	if (comment_mentions(elf, "Linker: ") && comment_mentions(elf, "LLD"))
		return LINKER_LLD;
	return elf_section_find(elf, ".note.gnu.gold-version", &(GElf_Shdr){0}) ? LINKER_GOLD
										: LINKER_UNKNOWN;
}
