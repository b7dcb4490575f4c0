/* Positions from the line table. */
#include "binary/dwarf/line_program.h"
#include "binary/dwarf/locator.h"

/* The most that are looked at. */
#define ROWS_AT_ONE_ADDRESS 64

static void line_table_free_at(Dwarf_Line_Context *table)
{
	if (*table)
		dwarf_srclines_dealloc_b(*table);
}

/* A line table costs as much to read as all the definitions, and most units have no need of it. */
static bool lacks_positions(const struct locator *locator, const struct address_range *range)
{
	const struct binary *binary = locator->binary;
	uint32_t first = binary_find_address(binary, range->start);
	if (first == NO_INDEX)
		return range->start != 0;
	for (size_t i = first;
	     i < binary->functions.count && binary->functions.items[i].address < range->end; i++)
		if (locator->evidence[i] < EVIDENCE_LINE_ROW)
			return true;
	return false;
}

static enum of_status offer_row(struct locator *locator, Dwarf_Die unit, Dwarf_Line row,
				uint32_t function, bool has_initial_file, struct of_error *err)
{
	struct debug_info *info = &locator->info;
	Dwarf_Unsigned file, line;
	if (!debug_info_found(info, dwarf_line_srcfileno(row, &file, &info->error)) ||
	    !debug_info_found(info, dwarf_lineno(row, &line, &info->error)))
		return OF_OK;
	struct source_position position = {.line = line};
	TRY(file_names_find(&locator->files, info, unit, has_initial_file ? 1 : file,
			    &position.file, err));
	locator_offer(locator, function, position, EVIDENCE_LINE_ROW);
	return OF_OK;
}

static bool read_place(struct debug_info *info, Dwarf_Line row, Dwarf_Addr *address,
		       Dwarf_Bool *ends_sequence)
{
	return debug_info_found(info, dwarf_lineaddr(row, address, &info->error)) &&
	       debug_info_found(info, dwarf_lineendsequence(row, ends_sequence, &info->error));
}

/* A last row can lie at the very end of its sequence, where another object's code starts. */
static bool describes_code(struct debug_info *info, Dwarf_Line *rows, size_t count,
			   Dwarf_Addr address)
{
	for (size_t i = 1; i < count && i <= ROWS_AT_ONE_ADDRESS; i++) {
		Dwarf_Addr next;
		Dwarf_Bool ends_sequence;
		if (!read_place(info, rows[i], &next, &ends_sequence) || next != address)
			return true;
		if (ends_sequence)
			return false;
	}
	return true;
}

static enum of_status read_rows(struct locator *locator, Dwarf_Die unit, Dwarf_Line *rows,
				size_t count, struct of_error *err)
{
	struct debug_info *info = &locator->info;
	AUTO_FREE bool *is_initial = NULL;
	TRY(ALLOCATE(is_initial, count, err));
	uint64_t offset;
	if (LIBDWARF_IS_OLD && entry_number(info, unit, DW_AT_stmt_list, &offset))
		line_program_find_initial_rows(info, offset, is_initial, count);

	Dwarf_Bool ends_sequence = true;
	bool was_discarded = false;
	for (size_t i = 0; i < count; i++) {
		bool starts_sequence = ends_sequence;
		Dwarf_Addr address;
		if (!read_place(info, rows[i], &address, &ends_sequence))
			break;
		/* The rows of code that the linker dropped count up from 0, over real code. */
		if (starts_sequence)
			was_discarded = binary_find_address(locator->binary, address) == NO_INDEX;
		uint32_t function = ends_sequence || was_discarded
					    ? NO_INDEX
					    : locator_function_at(locator, address);
		if (function != NO_INDEX && locator->evidence[function] < EVIDENCE_LINE_ROW &&
		    describes_code(info, rows + i, count - i, address))
			TRY(offer_row(locator, unit, rows[i], function, is_initial[i], err));
	}
	return OF_OK;
}

enum of_status locate_by_line_rows(struct locator *locator, Dwarf_Die unit, struct of_error *err)
{
	struct debug_info *info = &locator->info;
	TRY(entry_ranges(info, unit, unit, &locator->ranges, err));
	bool is_needed = false;
	ARRAY_EACH (range, locator->ranges)
		is_needed = is_needed || lacks_positions(locator, range);

	AUTO(line_table) Dwarf_Line_Context table = NULL;
	Dwarf_Unsigned version;
	Dwarf_Small table_count;
	Dwarf_Line *rows;
	Dwarf_Signed count;
	if (!is_needed || !line_program_is_sound(info, unit) ||
	    !debug_info_found(
		    info, dwarf_srclines_b(unit, &version, &table_count, &table, &info->error)) ||
	    !debug_info_found(info,
			      dwarf_srclines_from_linecontext(table, &rows, &count, &info->error)))
		return OF_OK;
	return read_rows(locator, unit, rows, count, err);
}
