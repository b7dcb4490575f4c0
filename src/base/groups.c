#include "base/groups.h"

#include <stdlib.h>

enum of_status groups_add(struct groups *groups, const void *key, size_t length, uint32_t value,
			  struct of_error *err)
{
	/* Room comes first, so that a failure leaves no key without its list. */
	TRY(ARRAY_RESERVE(groups->newest, groups->newest.count + 1, err));
	uint32_t group;
	TRY(id_table_add(&groups->keys, key, length, &group, err));
	if (group == groups->newest.count)
		TRY(ARRAY_PUSH(groups->newest, NO_INDEX, err));
	TRY(ARRAY_PUSH(groups->links, ((struct group_link){value, groups->newest.items[group]}),
		       err));
	groups->newest.items[group] = groups->links.count - 1;
	return OF_OK;
}

uint32_t groups_find(const struct groups *groups, const void *key, size_t length)
{
	return id_table_find(&groups->keys, key, length);
}

void groups_deinit(struct groups *groups)
{
	id_table_deinit(&groups->keys);
	free(groups->newest.items);
	free(groups->links.items);
}

static const struct group_link *link_at(const struct groups *groups, uint32_t index)
{
	return index == NO_INDEX ? NULL : &groups->links.items[index];
}

const struct group_link *groups_first(const struct groups *groups, uint32_t group)
{
	return group == NO_INDEX ? NULL : link_at(groups, groups->newest.items[group]);
}

const struct group_link *groups_next(const struct groups *groups, const struct group_link *link)
{
	return link_at(groups, link->next);
}

uint32_t groups_take(struct groups *groups, uint32_t group)
{
	const struct group_link *link = groups_first(groups, group);
	if (!link)
		return NO_INDEX;
	groups->newest.items[group] = link->next;
	return link->value;
}
