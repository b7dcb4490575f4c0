#include "sections/ranges.h"

#include "base/text.h"
#include "binary/dwarf/debug_info.h"
#include "binary/elf_section.h"

/* They have no size, so they are not among the binary's functions. */
static uint64_t find_go_symbol(Elf *elf, const char *name)
{
	GElf_Shdr header;
	Elf_Data *symbols = elf_getdata(elf_section_next(elf, NULL, SHT_SYMTAB, &header), NULL);
	GElf_Sym symbol;
	for (int i = 1; symbols && gelf_getsym(symbols, i, &symbol); i++)
		if (text_equals(elf_strptr(elf, header.sh_link, symbol.st_name), name))
			return symbol.st_value;
	return NO_ADDRESS;
}

enum of_status facts_from_go(struct facts *facts, struct of_error *err)
{
	const struct binary *binary = facts->binary;
	if (!binary->elf || !elf_section_find(binary->elf, ".go.buildinfo", &(GElf_Shdr){0}))
		return OF_OK;
	Elf *elf = binary->debug_elf ? binary->debug_elf : binary->elf;
	uint64_t start = find_go_symbol(elf, "runtime.text"),
		 end = find_go_symbol(elf, "runtime.etext");
	if (start >= end || end == NO_ADDRESS)
		return OF_OK;
	struct index_span span = facts_span(facts, start, end - start);
	for (uint32_t i = span.first; i < span.first + span.count; i++)
		facts->flags[i] |= FACT_GO;
	return facts_add_row(facts, (struct map_row){.address = start, .size = end - start}, 0,
			     err);
}

/* A linker sends the ranges of code that it dropped to address 0 or so, where other code may be. */
static bool is_exactly_functions(const struct facts *facts, struct address_range range)
{
	struct index_span span = facts_span(facts, range.start, range.end - range.start);
	if (span.count < 2)
		return false;
	const struct function *first = &facts->binary->functions.items[span.first];
	const struct function *last = first + span.count - 1;
	return range.start && first->address == range.start &&
	       last->address + last->size == range.end;
}

enum of_status facts_from_debug_information(struct facts *facts, struct of_error *err)
{
	if (!debug_info_path(facts->binary))
		return OF_OK;
	SCOPED(debug_info) struct debug_info info = {0};
	TRY(debug_info_open(&info, facts->binary, err));
	AUTO_FREE address_range_array ranges = {0};
	while (!info.ran_out_of_memory) {
		AUTO(entry) Dwarf_Die unit = debug_info_next_unit(&info);
		if (!unit)
			break;
		TRY(entry_ranges(&info, unit, unit, &ranges, err));
		struct map_row row = {0};
		ARRAY_EACH (range, ranges) {
			if (!is_exactly_functions(facts, *range))
				continue;
			TRY(arena_string(facts->arena, entry_text(&info, unit, DW_AT_name),
					 &row.object, err));
			row.address = range->start;
			row.size = range->end - range->start;
			TRY(facts_add_row(facts, row, 0, err));
		}
	}
	return debug_info_conclude(&info, "objects", NULL, err);
}
