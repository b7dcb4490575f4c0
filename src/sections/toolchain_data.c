#include "sections/toolchain_data.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/groups.h"
#include "base/text.h"
#include "binary/elf_section.h"
#include "sections/toolchain.h"

struct data_search {
	const data_object_array *objects;
	struct groups by_name;
	bool *is_toolchain;
};

static void data_search_deinit(struct data_search *search)
{
	groups_deinit(&search->by_name);
}

static void search_object(struct data_search *search, Elf *elf)
{
	GElf_Shdr header = {0};
	Elf_Data *symbols = elf_getdata(elf_section_next(elf, NULL, SHT_SYMTAB, &header), NULL);
	GElf_Sym symbol;
	for (int i = 1; symbols && gelf_getsym(symbols, i, &symbol); i++) {
		const char *name = GELF_ST_TYPE(symbol.st_info) == STT_OBJECT
					   ? elf_strptr(elf, header.sh_link, symbol.st_name)
					   : NULL;
		uint32_t group =
			name ? groups_find(&search->by_name, name, strlen(name)) : NO_INDEX;
		for (const struct group_link *link = groups_first(&search->by_name, group); link;
		     link = groups_next(&search->by_name, link))
			search->is_toolchain[link->value] |=
				search->objects->items[link->value].size == symbol.st_size;
	}
}

static enum of_status search_file(void *context, const char *path, struct of_error *err)
{
	(void)err;
	int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (descriptor < 0)
		return OF_OK;
	Elf *file = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
	if (elf_kind(file) == ELF_K_ELF)
		search_object(context, file);
	Elf_Cmd next = elf_kind(file) == ELF_K_AR ? ELF_C_READ_MMAP : ELF_C_NULL;
	for (Elf *member; (member = elf_begin(descriptor, next, file)); elf_end(member)) {
		search_object(context, member);
		next = elf_next(member);
	}
	elf_end(file);
	close(descriptor);
	return OF_OK;
}

enum of_status toolchain_find_data(const struct binary *binary, const data_object_array *objects,
				   bool **is_toolchain, struct of_error *err)
{
	TRY(ALLOCATE(*is_toolchain, objects->count, err));
	SCOPED(data_search) struct data_search search = {objects, .is_toolchain = *is_toolchain};
	for (uint32_t i = 0; i < objects->count; i++) {
		const char *name = objects->items[i].name;
		if (objects->items[i].is_read_only)
			TRY(groups_add(&search.by_name, name, strlen(name), i, err));
	}
	elf_version(EV_CURRENT);
	return toolchain_walk_usual_files(binary, search_file, &search, err);
}
