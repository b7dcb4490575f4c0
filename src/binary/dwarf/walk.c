#include "binary/dwarf/walk.h"

void walk_deinit(struct walk *walk)
{
	while (walk->depth)
		entry_free_at(&walk->path[--walk->depth]);
}

static bool may_describe_code(unsigned tag)
{
	switch (tag) {
	case DW_TAG_namespace:
	case DW_TAG_module:
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
	case DW_TAG_enumeration_type: /* Rust's methods */
	case DW_TAG_subprogram:
	case DW_TAG_inlined_subroutine:
	case DW_TAG_lexical_block:
	case DW_TAG_try_block:
	case DW_TAG_catch_block:
		return true;
	default:
		return false;
	}
}

static bool descend(struct walk *walk, Dwarf_Die parent)
{
	struct debug_info *info = walk->info;
	Dwarf_Die child;
	if (walk->depth == WALK_DEPTH_LIMIT) {
		debug_info_note_damage(info, "scopes are nested past the limit of 1024");
		return false;
	}
	if (!debug_info_found(info, dwarf_child(parent, &child, &info->error)))
		return false;
	walk->path[walk->depth++] = child;
	return true;
}

static bool advance(struct walk *walk)
{
	struct debug_info *info = walk->info;
	while (walk->depth) {
		AUTO(entry) Dwarf_Die visited = walk->path[--walk->depth];
		Dwarf_Die sibling;
		if (debug_info_found(info, dwarf_siblingof_b(info->dwarf, visited, true, &sibling,
							     &info->error))) {
			walk->path[walk->depth++] = sibling;
			return true;
		}
	}
	return false;
}

bool walk_next(struct walk *walk, bool enters)
{
	bool has_moved = !walk->entry ? descend(walk, walk->unit)
				      : (enters && descend(walk, walk->entry)) || advance(walk);
	for (; has_moved; has_moved = advance(walk)) {
		walk->entry = walk->path[walk->depth - 1];
		walk->tag = entry_tag(walk->info, walk->entry);
		if (may_describe_code(walk->tag))
			return true;
	}
	return false;
}
