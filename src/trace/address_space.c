#include "trace/address_space.h"

#include <stdlib.h>
#include <string.h>

enum of_status address_space_copy(const struct address_space *model, struct address_space **out,
				  struct of_error *err)
{
	AUTO(address_space) struct address_space *space = NULL;
	TRY(ALLOCATE(space, 1, err));
	space->users = 1;
	space->layout = model->layout;
	TRY(ARRAY_RESERVE(space->mappings, model->mappings.count, err));
	ARRAY_EACH (mapping, model->mappings)
		TRY(ARRAY_PUSH(space->mappings, *mapping, err));
	*out = TAKE(space);
	return OF_OK;
}

void address_space_free(struct address_space *space)
{
	if (!space || --space->users)
		return;
	free(space->mappings.items);
	free(space);
}

static size_t first_ending_after(const struct address_space *space, uint64_t address)
{
	return FIRST_WHERE(i, space->mappings.count, space->mappings.items[i].end > address);
}

enum of_status address_space_map(struct address_space *space, struct mapping mapping,
				 struct of_error *err)
{
	if (mapping.start >= mapping.end)
		return OF_OK;
	size_t count = space->mappings.count;
	TRY(ARRAY_RESERVE(space->mappings, count + 2, err));
	struct mapping *all = space->mappings.items;
	size_t first = first_ending_after(space, mapping.start), past = first;
	while (past < count && all[past].start < mapping.end)
		past++;

	struct mapping pieces[3];
	size_t piece_count = 0;
	if (first < past && all[first].start < mapping.start) {
		pieces[piece_count] = all[first];
		pieces[piece_count++].end = mapping.start;
	}
	if (mapping.file != NO_INDEX)
		pieces[piece_count++] = mapping;
	if (first < past && all[past - 1].end > mapping.end) {
		pieces[piece_count] = all[past - 1];
		pieces[piece_count++].start = mapping.end;
	}
	memmove(all + first + piece_count, all + past, (count - past) * sizeof *all);
	memcpy(all + first, pieces, piece_count * sizeof *all);
	space->mappings.count = count - (past - first) + piece_count;
	return OF_OK;
}

const struct mapping *address_space_find(const struct address_space *space, uint64_t address)
{
	size_t index = first_ending_after(space, address);
	if (index == space->mappings.count || space->mappings.items[index].start > address)
		return NULL;
	return &space->mappings.items[index];
}
