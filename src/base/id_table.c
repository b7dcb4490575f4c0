#include "base/id_table.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct id_entry {
	UT_hash_handle hh;
	uint32_t id;
};

static struct id_entry *find(const struct id_table *table, const void *key, size_t length,
			     unsigned hash)
{
	struct id_entry *entry;
	HASH_FIND_BYHASHVALUE(hh, table->entries, key, length, hash, entry);
	return entry;
}

static unsigned hash_of(const void *key, size_t length)
{
	unsigned hash;
	HASH_VALUE(key, length, hash);
	return hash;
}

enum of_status id_table_add(struct id_table *table, const void *key, size_t length, uint32_t *id,
			    struct of_error *err)
{
	unsigned hash = hash_of(key, length);
	struct id_entry *entry = find(table, key, length, hash);
	if (!entry) {
		if (table->count == NO_INDEX - 1)
			return FAIL(err, OF_E_LIMIT, "more than %u distinct items", table->count);
		const char *kept = key;
		if (!table->borrows_keys)
			TRY(arena_copy(&table->arena, key, length, &kept, err));
		TRY(ARENA_ALLOCATE(&table->arena, entry, 1, err));
		HASH_ADD_KEYPTR_BYHASHVALUE(hh, table->entries, kept, length, hash, entry);
		if (!entry->hh.tbl)
			return FAIL_NO_MEMORY(err);
		entry->id = table->count++;
	}
	*id = entry->id;
	return OF_OK;
}

uint32_t id_table_find(const struct id_table *table, const void *key, size_t length)
{
	const struct id_entry *entry = find(table, key, length, hash_of(key, length));
	return entry ? entry->id : NO_INDEX;
}

enum of_status id_table_add_text(struct id_table *table, const char *text, uint32_t *id,
				 struct of_error *err)
{
	return id_table_add(table, text, strlen(text), id, err);
}

uint32_t id_table_find_text(const struct id_table *table, const char *text)
{
	return id_table_find(table, text, strlen(text));
}

void id_table_deinit(struct id_table *table)
{
	HASH_CLEAR(hh, table->entries);
	arena_deinit(&table->arena);
	table->count = 0;
}
