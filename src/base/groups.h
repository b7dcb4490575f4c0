/* Lists of numbers, filed under keys. Zeroed, it is empty. */
#ifndef BASE_GROUPS_H
#define BASE_GROUPS_H

#include "base/array.h"
#include "base/id_table.h"

struct group_link {
	uint32_t value;
	uint32_t next;
};

struct groups {
	struct id_table keys; /* the id of a key is that of its group */
	index_array newest;   /* by group: an index into `links` */
	ARRAY(struct group_link) links;
};

enum of_status groups_add(struct groups *groups, const void *key, size_t length, uint32_t value,
			  struct of_error *err);
/* The group of @key, or NO_INDEX. */
uint32_t groups_find(const struct groups *groups, const void *key, size_t length);
/* Removes the newest member of @group and returns it. NO_INDEX if there is none. */
uint32_t groups_take(struct groups *groups, uint32_t group);
void groups_deinit(struct groups *groups);

/* The members of @group, newest first, and then NULL. NO_INDEX has none. */
const struct group_link *groups_first(const struct groups *groups, uint32_t group);
const struct group_link *groups_next(const struct groups *groups, const struct group_link *link);

#endif
