/* Frees a binary from the files that it was read from. */
#include <gelf.h>
#include <string.h>

#include "binary/binary.h"
#include "binary/elf_section.h"

struct copied_table {
	uintptr_t start;
	size_t size;
	const char *copy;
};

static void move_name(const struct copied_table *table, const char *const *name)
{
	uintptr_t offset = (uintptr_t)*name - table->start;
	if (offset < table->size)
		*(const char **)name = table->copy + offset;
}

static void move_names(struct binary *binary, const struct copied_table *table)
{
	ARRAY_EACH (function, binary->functions) {
		move_name(table, &function->name);
		move_name(table, &function->file);
		for (uint32_t i = 0; i < function->alias_count; i++)
			move_name(table, &function->aliases[i]);
	}
	ARRAY_EACH (section, binary->sections)
		move_name(table, &section->name);
	ARRAY_EACH (marker, binary->markers)
		move_name(table, &marker->name);
	for (size_t i = 0; i < binary->use_count; i++)
		move_name(table, &binary->uses[i].name);
}

static enum of_status copy_string_tables(struct binary *binary, Elf *elf, struct of_error *err)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL;
	     elf && (section = elf_section_next(elf, section, SHT_STRTAB, &header));) {
		const Elf_Data *data = elf_getdata(section, NULL);
		if (!data || !data->d_buf)
			continue;
		struct copied_table table = {.start = (uintptr_t)data->d_buf, .size = data->d_size};
		TRY(arena_copy(&binary->arena, data->d_buf, data->d_size, &table.copy, err));
		move_names(binary, &table);
	}
	return OF_OK;
}

enum of_status binary_copy_names(struct binary *binary, struct of_error *err)
{
	TRY(copy_string_tables(binary, binary->elf, err));
	return copy_string_tables(binary, binary->debug_elf, err);
}

void binary_close_files(struct binary *binary)
{
	elf_end(TAKE(binary->debug_elf));
	elf_end(TAKE(binary->elf));
}
