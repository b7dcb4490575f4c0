#include "names/lookup/old_build.h"

#include <stdlib.h>

#include "names/symbol.h"

enum {
	/* Edits change the size of a few functions; a new link order changes that of most names. */
	NAMES_PER_CHANGED_SIZE = 4
};

enum of_status old_build_lists(struct old_build *old, const char *name, bool *out,
			       struct of_error *err)
{
	old->stems.borrows_keys = true;
	uint32_t id;
	if (!old->stems.count)
		ARRAY_EACH (known, old->names)
			TRY(id_table_add(&old->stems, known->name,
					 name_parse(known->name).stem_length, &id, err));
	*out = id_table_find(&old->stems, name, name_parse(name).stem_length) != NO_INDEX;
	return OF_OK;
}

enum of_status old_build_has(struct old_build *old, const char *name, bool *out,
			     struct of_error *err)
{
	TRY(old_build_lists(old, name, out, err));
	return *out || !old->index.binary ? OF_OK
					  : key_index_has_family(&old->index, name, out, err);
}

struct tally {
	size_t numbered, changed;
};

static void count(struct tally *tally, const struct binary *binary, struct old_name old)
{
	if (!old.size || !(name_parse(old.name).suffixes & SUFFIX_LINK_NUMBER))
		return;
	const struct name_use *use = binary_find_name(binary, old.name);
	if (use && binary_next_use(binary, use))
		return;
	tally->numbered++;
	tally->changed += !use || binary->functions.items[use->function].size != old.size;
}

bool old_build_has_other_numbers(struct old_build *old, const struct binary *binary)
{
	if (old->has_counted_numbers)
		return old->numbers_have_moved;
	struct tally tally = {0};
	ARRAY_EACH (known, old->names)
		count(&tally, binary, *known);
	const struct binary *old_binary = old->index.binary;
	for (size_t i = 0; old_binary && i < old_binary->use_count; i++) {
		const struct name_use *use = &old_binary->uses[i];
		count(&tally, binary,
		      (struct old_name){use->name,
					old_binary->functions.items[use->function].size});
	}
	old->has_counted_numbers = true;
	old->numbers_have_moved =
		tally.changed > 1 && tally.changed * NAMES_PER_CHANGED_SIZE >= tally.numbered;
	return old->numbers_have_moved;
}

void old_build_deinit(struct old_build *old)
{
	key_index_deinit(&old->index);
	free(old->names.items);
	id_table_deinit(&old->stems);
}
