#include "binary/dwarf/scopes.h"

#include <stdlib.h>

#include "base/text.h"

struct scope {
	uint64_t key;
	uint32_t parent; /* an earlier one, or NO_INDEX */
};

void scopes_deinit(struct scopes *scopes)
{
	free(scopes->items.items);
}

static uint32_t find(const struct scopes *scopes, uint64_t key)
{
	const struct scope *items = scopes->items.items;
	size_t count = scopes->items.count;
	if (!count || items[count - 1].key < key)
		return NO_INDEX;
	size_t index = FIRST_WHERE(i, count, items[i].key >= key);
	return items[index].key == key ? index : NO_INDEX;
}

enum of_status scopes_note(struct scopes *scopes, const struct walk *walk, struct of_error *err)
{
	if (walk->depth == 1 || (entry_has(walk->info, walk->entry, DW_AT_linkage_name) &&
				 entry_has(walk->info, walk->entry, DW_AT_decl_line)))
		return OF_OK;
	uint32_t parent = NO_INDEX;
	for (size_t depth = 0; depth < walk->depth; depth++) {
		struct scope scope = {entry_key(walk->info, walk->path[depth]), parent};
		parent = find(scopes, scope.key);
		if (parent == NO_INDEX) {
			parent = scopes->items.count;
			TRY(ARRAY_PUSH(scopes->items, scope, err));
		}
	}
	return OF_OK;
}

bool scopes_find_parent(const struct scopes *scopes, uint64_t key, uint64_t *parent)
{
	uint32_t at = find(scopes, key);
	if (at == NO_INDEX || scopes->items.items[at].parent == NO_INDEX)
		return false;
	*parent = scopes->items.items[scopes->items.items[at].parent].key;
	return true;
}

/* NULL for a block. The definition of a function or class may leave its name to another entry. */
static const char *name_of(struct debug_info *info, uint64_t key)
{
	for (int step = 0; step < 4; step++) {
		AUTO(entry) Dwarf_Die entry = debug_info_entry(&info, key);
		unsigned tag = entry ? entry_tag(info, entry) : 0;
		if (!tag || tag == DW_TAG_lexical_block)
			return NULL;
		const char *name = entry_text(info, entry, DW_AT_name);
		if (name)
			return name;
		if (!entry_reference(info, entry, DW_AT_abstract_origin, &key) &&
		    !entry_reference(info, entry, DW_AT_specification, &key))
			return tag == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed type}";
	}
	return NULL;
}

enum of_status scopes_qualify(const struct scopes *scopes, struct debug_info *info, uint64_t key,
			      struct arena *arena, const char **name, struct of_error *err)
{
	AUTO_FREE text_array outward = {0};
	while (scopes_find_parent(scopes, key, &key)) {
		const char *part = name_of(info, key);
		if (part)
			TRY(ARRAY_PUSH(outward, part, err));
	}
	AUTO_FREE text_buffer whole = {0};
	while (outward.count) {
		TRY(text_append_string(&whole, outward.items[--outward.count], err));
		TRY(text_append_string(&whole, "::", err));
	}
	return whole.count ? arena_format(arena, name, err, "%s%s", whole.items, *name) : OF_OK;
}
