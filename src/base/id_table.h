/*
 * Numbers distinct keys 0, 1, 2, ... in order of arrival, so that what belongs to a key can live
 * in a plain array. A key is any bytes: a name, an integer, a struct without padding. A zeroed
 * table is empty. This is the project's one use of uthash.
 */
#ifndef BASE_ID_TABLE_H
#define BASE_ID_TABLE_H

#include <stdbool.h>

#include "base/arena.h"

struct id_table {
	uint32_t count;
	bool borrows_keys; /* set it before the first key, if the keys outlive the table */
	struct id_entry *entries;
	struct arena arena;
};

/* Finds or adds @key. It was new if *@id equals the count from before the call. */
enum of_status id_table_add(struct id_table *table, const void *key, size_t length, uint32_t *id,
			    struct of_error *err);
/* The id of @key, or NO_INDEX. */
uint32_t id_table_find(const struct id_table *table, const void *key, size_t length);
/* The same two, for a string without its NUL. */
enum of_status id_table_add_text(struct id_table *table, const char *text, uint32_t *id,
				 struct of_error *err);
uint32_t id_table_find_text(const struct id_table *table, const char *text);
void id_table_deinit(struct id_table *table);

#endif
