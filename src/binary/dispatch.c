#include "binary/dispatch.h"

#include "base/text.h"
#include "binary/elf_section.h"

/* A function that other modules can replace has a relocation by name. */
static uint64_t resolver_of(const struct binary *binary, Elf_Data *symbols,
			    const GElf_Rela *relocation)
{
	unsigned by_address =
		binary->machine == EM_X86_64 ? R_X86_64_IRELATIVE : R_AARCH64_IRELATIVE;
	if (GELF_R_TYPE(relocation->r_info) == by_address)
		return relocation->r_addend;
	GElf_Sym symbol;
	bool is_own_ifunc =
		symbols && gelf_getsym(symbols, GELF_R_SYM(relocation->r_info), &symbol) &&
		GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC && symbol.st_shndx != SHN_UNDEF;
	return is_own_ifunc ? symbol.st_value : NO_ADDRESS;
}

enum of_status dispatch_slots_find(const struct binary *binary, dispatch_slot_array *slots,
				   struct of_error *err)
{
	if (!binary->elf || (binary->machine != EM_X86_64 && binary->machine != EM_AARCH64))
		return OF_OK;
	GElf_Shdr header;
	for (Elf_Scn *section = NULL;
	     (section = elf_section_next(binary->elf, section, SHT_RELA, &header));) {
		if (!(header.sh_flags & SHF_ALLOC))
			continue;
		Elf_Data *data = elf_getdata(section, NULL);
		Elf_Data *symbols = elf_getdata(elf_getscn(binary->elf, header.sh_link), NULL);
		GElf_Rela relocation;
		for (int i = 0; data && gelf_getrela(data, i, &relocation); i++) {
			uint64_t address = resolver_of(binary, symbols, &relocation);
			if (address == NO_ADDRESS)
				continue;
			struct dispatch_slot slot = {relocation.r_offset,
						     binary_find_start(binary, address)};
			if (slot.resolver != NO_INDEX)
				TRY(ARRAY_PUSH(*slots, slot, err));
		}
	}
	return OF_OK;
}

bool dispatch_is_stub(const struct binary *binary, uint64_t address)
{
	ARRAY_EACH (section, binary->sections)
		if (section->executable && address - section->address < section->size)
			return text_after(section->name, ".plt") ||
			       text_equals(section->name, ".iplt");
	return false;
}
