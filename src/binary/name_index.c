/*
 * Look-up by name: a binary search over the names, sorted by a digest of each. Every command builds
 * this for every name and then asks for few, and a hash table took four times as long to build.
 */
#include "binary/name_index.h"

#include <sys/param.h>

#include "base/digest.h"
#include "base/key_sort.h"
#include "base/text.h"
#include "names/symbol.h"

/* The names lie all over the string table, so each is fetched this many functions early. */
enum {
	PREFETCH_DISTANCE = 12
};

enum of_status binary_index_names(struct binary *binary, struct of_error *err)
{
	const struct function *functions = binary->functions.items;
	size_t count = 0;
	ARRAY_EACH (function, binary->functions)
		count += function->alias_count;
	AUTO_FREE struct keyed_index *sorted = NULL;
	TRY(ALLOCATE(sorted, count, err));
	TRY(ARENA_ALLOCATE(&binary->arena, binary->uses, count, err));

	AUTO_FREE struct name_use *unsorted = NULL;
	TRY(ALLOCATE(unsorted, count, err));
	for (uint32_t index = 0, use = 0; index < binary->functions.count; index++) {
		if (index + PREFETCH_DISTANCE < binary->functions.count)
			name_prefetch(functions[index + PREFETCH_DISTANCE].name);
		for (uint32_t i = 0; i < functions[index].alias_count; i++, use++) {
			const char *name = functions[index].aliases[i];
			unsorted[use] = (struct name_use){
				index, digest_for_sorting(name, strlen(name)), name};
			sorted[use] = (struct keyed_index){unsorted[use].digest, use};
		}
	}
	TRY(key_sort(sorted, count, err));
	for (size_t i = 0; i < count; i++)
		binary->uses[i] = unsorted[sorted[i].index];
	binary->use_count = count;
	return OF_OK;
}

static const struct name_use *first_use_from(const struct binary *binary, size_t index,
					     uint32_t digest, const char *name)
{
	for (; index < binary->use_count && binary->uses[index].digest == digest; index++)
		if (text_equals(binary->uses[index].name, name))
			return &binary->uses[index];
	return NULL;
}

const struct name_use *binary_find_name(const struct binary *binary, const char *name)
{
	uint32_t digest = digest_for_sorting(name, strlen(name));
	/* Digests are spread evenly, so a search outward from the likely place stays in the cache.
	 */
	size_t low = (uint64_t)digest * binary->use_count >> 32, high = low;
	for (size_t step = 16; low > 0 && binary->uses[low].digest >= digest; step *= 2)
		low -= MIN(step, low);
	for (size_t step = 16; high < binary->use_count && binary->uses[high].digest < digest;
	     step *= 2)
		high += MIN(step, binary->use_count - high);
	low += FIRST_WHERE(i, high - low, binary->uses[low + i].digest >= digest);
	return first_use_from(binary, low, digest, name);
}

const struct name_use *binary_next_use(const struct binary *binary, const struct name_use *use)
{
	return first_use_from(binary, use - binary->uses + 1, use->digest, use->name);
}
