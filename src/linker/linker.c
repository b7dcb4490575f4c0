#include "linker/linker.h"

#include <gelf.h>

#include "base/text.h"

const char *linker_name(enum linker linker)
{
	static const char *const names[] = {
		[LINKER_UNKNOWN] = "the linker", [LINKER_BFD] = "GNU ld",
		[LINKER_GOLD] = "gold",		 [LINKER_LLD] = "lld",
		[LINKER_MOLD] = "mold",
	};
	return names[linker];
}

static bool section_mentions(Elf_Scn *section, const char *text)
{
	const Elf_Data *data = elf_rawdata(section, NULL);
	return data && data->d_buf && memmem(data->d_buf, data->d_size, text, strlen(text));
}

enum linker linker_of_binary(const struct binary *binary)
{
	size_t names;
	if (!binary->elf || elf_getshdrstrndx(binary->elf, &names) != 0)
		return LINKER_UNKNOWN;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
		GElf_Shdr header;
		if (!gelf_getshdr(section, &header))
			break;
		const char *name = elf_strptr(binary->elf, names, header.sh_name);
		if (text_equals(name, ".note.gnu.gold-version"))
			return LINKER_GOLD;
		if (!text_equals(name, ".comment"))
			continue;
		if (section_mentions(section, "mold "))
			return LINKER_MOLD;
		if (section_mentions(section, "Linker: ") && section_mentions(section, "LLD"))
			return LINKER_LLD;
	}
	return LINKER_UNKNOWN;
}
