/* Positions from DW_AT_decl_file and DW_AT_decl_line. */
#include "base/text.h"
#include "binary/dwarf/locator.h"

enum {
	NESTING_LIMIT = 256,
	REFERENCE_LIMIT = 16, /* compilers chain up to four */
};

struct definition {
	struct source_position position;
	const char *name; /* the linker's */
};

/* An entry leaves out what the one that it completes, or is an instance of, has already. */
static enum of_status read_definition(struct locator *locator, Dwarf_Die entry,
				      struct definition *definition, struct of_error *err)
{
	struct debug_info *info = &locator->info;
	struct source_position *position = &definition->position;
	const char *plain_name = NULL;
	*definition = (struct definition){0};
	AUTO(entry) Dwarf_Die followed = NULL;
	for (int step = 0; entry && step < REFERENCE_LIMIT; step++) {
		uint64_t number;
		if (!position->line && entry_number(info, entry, DW_AT_decl_line, &number))
			position->line = number;
		if (!position->file && entry_number(info, entry, DW_AT_decl_file, &number))
			TRY(file_names_find(&locator->files, entry, number, &position->file, err));
		if (!definition->name)
			definition->name = entry_text(info, entry, DW_AT_linkage_name);
		if (position->line && position->file && definition->name)
			break;
		if (!plain_name)
			plain_name = entry_text(info, entry, DW_AT_name);
		Dwarf_Die next = entry_follow(info, entry, DW_AT_abstract_origin);
		if (!next)
			next = entry_follow(info, entry, DW_AT_specification);
		entry_free_at(&followed);
		entry = followed = next;
	}
	if (!definition->name)
		definition->name = plain_name;
	return OF_OK;
}

/* gcc describes a function that it made as a copy of an identical one without an address. */
static enum of_status locate_by_name(struct locator *locator, Dwarf_Die entry, struct of_error *err)
{
	if (entry_has(&locator->info, entry, DW_AT_inline))
		return OF_OK;
	struct definition definition;
	TRY(read_definition(locator, entry, &definition, err));
	const struct name_use *use =
		definition.name ? binary_find_name(locator->binary, definition.name) : NULL;
	if (use && !binary_next_use(locator->binary, use))
		locator_offer(locator, use->function, definition.position, EVIDENCE_NAME);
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
		struct definition definition;
		TRY(read_definition(locator, entry, &definition, err));
		bool has_name = text_equals(definition.name,
					    locator->binary->functions.items[function].name);
		locator_offer(locator, function, definition.position,
			      has_name ? EVIDENCE_ADDRESS_AND_NAME : EVIDENCE_ADDRESS);
	}
	return OF_OK;
}

static bool may_hold_definitions(unsigned tag)
{
	switch (tag) {
	case DW_TAG_namespace:
	case DW_TAG_module:
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
	case DW_TAG_enumeration_type: /* Rust's methods */
	case DW_TAG_subprogram:
	case DW_TAG_lexical_block:
		return true;
	default:
		return false;
	}
}

/* The entry that is being visited at each depth. */
struct tree_path {
	Dwarf_Die entries[NESTING_LIMIT];
	size_t depth;
};

static void tree_path_deinit(struct tree_path *path)
{
	while (path->depth)
		entry_free_at(&path->entries[--path->depth]);
}

static bool descend(struct debug_info *info, struct tree_path *path, Dwarf_Die parent)
{
	Dwarf_Die child;
	if (path->depth == NESTING_LIMIT) {
		debug_info_note_damage(info, "scopes are nested past the limit of 256");
		return false;
	}
	if (!debug_info_found(info, dwarf_child(parent, &child, &info->error)))
		return false;
	path->entries[path->depth++] = child;
	return true;
}

static void advance(struct debug_info *info, struct tree_path *path)
{
	while (path->depth) {
		AUTO(entry) Dwarf_Die visited = path->entries[--path->depth];
		Dwarf_Die sibling;
		if (debug_info_found(info, dwarf_siblingof_b(info->dwarf, visited, true, &sibling,
							     &info->error))) {
			path->entries[path->depth++] = sibling;
			return;
		}
	}
}

enum of_status locate_by_definitions(struct locator *locator, Dwarf_Die unit, struct of_error *err)
{
	struct debug_info *info = &locator->info;
	SCOPED(tree_path) struct tree_path path = {0};
	descend(info, &path, unit);
	while (path.depth) {
		Dwarf_Die entry = path.entries[path.depth - 1];
		unsigned tag = entry_tag(info, entry);
		bool is_declaration =
			tag == DW_TAG_subprogram && entry_has(info, entry, DW_AT_declaration);
		if (tag == DW_TAG_subprogram && !is_declaration)
			TRY(locate_definition(locator, unit, entry, err));
		if (is_declaration || !may_hold_definitions(tag) || !descend(info, &path, entry))
			advance(info, &path);
	}
	return OF_OK;
}
