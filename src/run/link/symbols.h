/* Walks the symbols that an ELF file defines and that may be functions. */
#ifndef RUN_LINK_SYMBOLS_H
#define RUN_LINK_SYMBOLS_H

#include <gelf.h>
#include <stdbool.h>
#include <stddef.h>

struct symbol_table {
	Elf *elf;
	Elf_Data *symbols, *large_indexes;
	size_t strings, section_strings, section_count;
};

struct definition {
	const char *name;
	size_t section; /* below the table's section_count */
	uint64_t offset, size;
	bool is_function; /* and no mere label */
};

/* False if @elf has none. */
bool symbol_table_open(Elf *elf, struct symbol_table *table);
/* Moves *@index, which starts at 0, on to the next such symbol. */
bool symbol_table_next(const struct symbol_table *table, int *index, struct definition *out);

/* The name of a section, which is empty if it cannot be read. @size may be NULL. */
const char *symbol_table_section(const struct symbol_table *table, size_t index, uint64_t *size);

#endif
