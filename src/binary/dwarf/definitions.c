/* Positions from DW_AT_decl_file and DW_AT_decl_line. */
#include "base/text.h"
#include "binary/dwarf/declaration.h"
#include "binary/dwarf/locator.h"
#include "binary/dwarf/walk.h"

/* gcc describes a function that it made as a copy of an identical one without an address. */
static enum of_status locate_by_name(struct locator *locator, Dwarf_Die entry, struct of_error *err)
{
	if (entry_has(&locator->info, entry, DW_AT_inline))
		return OF_OK;
	struct declaration declaration;
	TRY(declaration_read(&locator->files, &locator->info, entry, &declaration, err));
	const char *name = declaration_symbol(&declaration);
	const struct name_use *use = name ? binary_find_name(locator->binary, name) : NULL;
	if (use && !binary_next_use(locator->binary, use))
		locator_offer(locator, use->function, declaration.function.position, EVIDENCE_NAME);
	return OF_OK;
}

static enum of_status locate_definition(struct locator *locator, Dwarf_Die unit, Dwarf_Die entry,
					struct of_error *err)
{
	TRY(entry_ranges(&locator->info, unit, entry, &locator->ranges, err));
	if (locator->ranges.count == 0)
		return locate_by_name(locator, entry, err);
	ARRAY_EACH (range, locator->ranges) {
		uint32_t function = locator_function_at(locator, range->start);
		if (function == NO_INDEX ||
		    locator->evidence[function] == EVIDENCE_ADDRESS_AND_NAME)
			continue;
		struct declaration declaration;
		TRY(declaration_read(&locator->files, &locator->info, entry, &declaration, err));
		bool has_name = text_equals(declaration_symbol(&declaration),
					    locator->binary->functions.items[function].name);
		locator_offer(locator, function, declaration.function.position,
			      has_name ? EVIDENCE_ADDRESS_AND_NAME : EVIDENCE_ADDRESS);
	}
	return OF_OK;
}

enum of_status locate_by_definitions(struct locator *locator, Dwarf_Die unit, struct of_error *err)
{
	SCOPED(walk) struct walk walk = {.info = &locator->info, .unit = unit};
	for (bool enters = true; walk_next(&walk, enters);) {
		enters = walk.tag != DW_TAG_inlined_subroutine;
		if (walk.tag != DW_TAG_subprogram)
			continue;
		enters = !entry_has(walk.info, walk.entry, DW_AT_declaration);
		if (enters)
			TRY(locate_definition(locator, unit, walk.entry, err));
	}
	return OF_OK;
}
