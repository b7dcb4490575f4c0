#include "order/listed_names.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/digest.h"
#include "base/key_sort.h"
#include "base/text.h"
#include "names/section_prefix.h"
#include "names/symbol.h"

enum {
	/* A function and its cold part have two sections. A writer that lists more is guessing. */
	MOST_REAL_SECTIONS = 2,
	/* A few demangled names are a slip, and are looked up one by one. */
	ENTRIES_PER_DEMANGLED_NAME = 20,
	PREFETCH_DISTANCE = 8,
};

struct reading {
	const struct order *order;
	const struct known_names *known;
	struct arena *arena;
	bool drops_underscore;
};

static bool is_known(const struct reading *reading, const char *name)
{
	return reading->known->has(reading->known->context, name);
}

static enum of_status refuse_demangled(const struct reading *reading, struct of_error *err)
{
	const struct order *order = reading->order;
	const struct order_entry *first = NULL;
	size_t demangled = 0, mangled = 0;
	ARRAY_EACH (entry, order->entries) {
		if (name_is_mangled(entry->written.name)) {
			mangled++;
		} else if (name_looks_demangled(entry->written.name) &&
			   !is_known(reading, entry->written.name)) {
			first = first ? first : entry;
			demangled++;
		}
	}
	if (!first || demangled <= mangled ||
	    demangled * ENTRIES_PER_DEMANGLED_NAME < order->entries.count)
		return OF_OK;
	return FAIL(
		err, OF_E_INPUT,
		"%s:%" PRIu64 ": the names are demangled, such as '%.200s', and linkers know only "
		"mangled ones; write the file with `orderfile generate`, or with the demangling "
		"of your tool switched off",
		order->path, first->line, first->written.name);
}

/* Mach-O puts an underscore before every name but those of Objective-C methods. */
static bool has_extra_underscores(const struct reading *reading)
{
	size_t as_in_mach_o = 0;
	ARRAY_EACH (entry, reading->order->entries)
		as_in_mach_o += name_is_objective_c(entry->written.name) ||
				(!entry->written.is_section && entry->written.name[0] == '_' &&
				 !name_is_mangled(entry->written.name));
	if (2 * as_in_mach_o <= reading->order->entries.count)
		return false;
	size_t known_with = 0, known_without = 0;
	ARRAY_EACH (entry, reading->order->entries) {
		if (entry->written.name[0] != '_')
			continue;
		known_with += is_known(reading, entry->written.name);
		known_without += is_known(reading, entry->written.name + 1);
	}
	return known_without > known_with;
}

static bool is_spelling_of(const struct order_entry *other, const struct order_entry *entry,
			   const char *name)
{
	return other->statement == entry->statement &&
	       (text_equals(other->written.name, name) ||
		text_equals(section_prefix_skip(other->written.name), name));
}

/* Whether @entry is one of a row of sections that try each prefix before @name. */
static bool is_guess(const struct order *order, const struct order_entry *entry, const char *name)
{
	const struct order_entry *start = order->entries.items, *end = start + order->entries.count;
	const struct order_entry *first = entry, *last = entry;
	while (first > start && last - first < MOST_REAL_SECTIONS &&
	       is_spelling_of(first - 1, entry, name))
		first--;
	while (last + 1 < end && last - first < MOST_REAL_SECTIONS &&
	       is_spelling_of(last + 1, entry, name))
		last++;
	return last - first == MOST_REAL_SECTIONS;
}

/* `.text.unlikely.f` and `.text.split.f` hold `f.cold`, if there is such a thing. */
static enum of_status prefer_fragment(const struct reading *reading,
				      const struct order_entry *entry, const char **name,
				      struct of_error *err)
{
	if (!text_after(entry->written.name, "unlikely.") &&
	    !text_after(entry->written.name, "split."))
		return OF_OK;
	if (is_guess(reading->order, entry, *name))
		return OF_OK;
	const char *fragment;
	TRY(arena_format(reading->arena, &fragment, err, "%s.cold", *name));
	if (is_known(reading, fragment))
		*name = fragment;
	return OF_OK;
}

/* With -funique-basic-block-section-names, `f.__part.1` is in `.text.f.f.__part.1`. */
static const char *block_in_section(const char *name)
{
	size_t owner = strstr(name, ".__part.") ? name_parse(name).owner_length : 0,
	       half = owner / 2;
	return owner % 2 && name[half] == '.' && memcmp(name, name + half + 1, half) == 0
		       ? name + half + 1
		       : name;
}

static enum of_status name_of(const struct reading *reading, const struct order_entry *entry,
			      const char **name, struct of_error *err)
{
	*name = list_entry_symbol(&entry->written, reading->known);
	if (*name == section_prefix_skip(entry->written.name))
		TRY(prefer_fragment(reading, entry, name, err));
	if (entry->written.is_section)
		*name = block_in_section(*name);
	if (reading->drops_underscore && (*name)[0] == '_' && (*name)[1])
		++*name;
	return OF_OK;
}

static bool is_section_of_initialisers(const struct reading *reading,
				       const struct order_entry *entry)
{
	return reading->order->has_catch_all && entry->written.is_section &&
	       text_equals(entry->written.name, "startup") &&
	       !is_guess(reading->order, entry, entry->written.name) &&
	       !is_known(reading, entry->written.name);
}

/* Looks among the sorted items from @start on that have this @digest. */
static uint32_t find_from(const struct listed_names *names, size_t start, uint64_t digest,
			  const char *name)
{
	for (size_t i = start; i < names->sorted.count && names->sorted.items[i].key == digest; i++)
		if (text_equals(names->list.items[names->sorted.items[i].index].name, name))
			return names->sorted.items[i].index;
	return NO_INDEX;
}

/* Leaves only the first of each name among the sorted items, and counts the others with them. */
static void fold_repeats(struct listed_names *names)
{
	size_t all = names->sorted.count, run = 0;
	names->sorted.count = 0;
	for (size_t i = 0; i < all; i++) {
		struct keyed_index item = names->sorted.items[i];
		uint32_t first = NO_INDEX;
		if (i && names->sorted.items[run].key == item.key)
			first = find_from(names, run, item.key, names->list.items[item.index].name);
		else
			run = names->sorted.count;
		if (first == NO_INDEX) {
			names->sorted.items[names->sorted.count++] = item;
		} else {
			names->list.items[first].occurrences++;
			names->list.items[first].last_entry = names->list.items[item.index].entry;
			names->list.items[item.index].occurrences = 0;
		}
	}
}

static enum of_status drop_repeats(struct listed_names *names, struct of_error *err)
{
	TRY(key_sort(names->sorted.items, names->sorted.count, err));
	fold_repeats(names);
	if (names->sorted.count == names->list.count)
		return OF_OK;
	AUTO_FREE uint32_t *moved_to = NULL;
	TRY(ALLOCATE(moved_to, names->list.count, err));
	uint32_t kept = 0;
	for (size_t i = 0; i < names->list.count; i++) {
		moved_to[i] = kept;
		if (names->list.items[i].occurrences)
			names->list.items[kept++] = names->list.items[i];
	}
	names->list.count = kept;
	ARRAY_EACH (item, names->sorted)
		item->index = moved_to[item->index];
	return OF_OK;
}

enum of_status listed_names_init(struct listed_names *names, const struct order *order,
				 const struct entry_rules *rules, struct of_error *err)
{
	struct reading reading = {.order = order, .known = &rules->known, .arena = &names->arena};
	if (!rules->allows_demangled)
		TRY(refuse_demangled(&reading, err));
	reading.drops_underscore = has_extra_underscores(&reading);
	TRY(ARRAY_RESERVE(names->list, order->entries.count, err));
	TRY(ARRAY_RESERVE(names->sorted, order->entries.count, err));
	ARRAY_EACH (entry, order->entries) {
		if (rules->skips_initialisers && is_section_of_initialisers(&reading, entry))
			continue;
		struct listed_name listed = {.entry = entry, .last_entry = entry, .occurrences = 1};
		TRY(name_of(&reading, entry, &listed.name, err));
		struct keyed_index item = {digest_for_sorting(listed.name, strlen(listed.name)),
					   names->list.count};
		TRY(ARRAY_PUSH(names->list, listed, err));
		TRY(ARRAY_PUSH(names->sorted, item, err));
	}
	return drop_repeats(names, err);
}

void listed_names_deinit(struct listed_names *names)
{
	free(names->list.items);
	free(names->sorted.items);
	arena_deinit(&names->arena);
}

uint32_t listed_names_find(const struct listed_names *names, const char *name)
{
	uint32_t digest = digest_for_sorting(name, strlen(name));
	return find_from(names, key_search(names->sorted.items, names->sorted.count, digest),
			 digest, name);
}

/* Pairs by digest alone, which reads both arrays in order and no name. */
static void pair_digests(const struct listed_names *names, const struct listed_names *others,
			 uint32_t *positions)
{
	size_t at = 0;
	ARRAY_EACH (other, others->sorted) {
		while (at < names->sorted.count && names->sorted.items[at].key < other->key)
			at++;
		bool is_shared =
			at < names->sorted.count && names->sorted.items[at].key == other->key;
		positions[other->index] = is_shared ? names->sorted.items[at].index : NO_INDEX;
	}
}

void listed_names_find_all(const struct listed_names *names, const struct listed_names *others,
			   uint32_t *positions)
{
	pair_digests(names, others, positions);
	const struct listed_name *list = names->list.items;
	size_t count = others->list.count;
	for (size_t i = 0; i < count; i++) {
		size_t far = i + 2 * (size_t)PREFETCH_DISTANCE, near = i + PREFETCH_DISTANCE;
		if (far < count && positions[far] != NO_INDEX)
			__builtin_prefetch(&list[positions[far]]);
		if (near < count && positions[near] != NO_INDEX)
			__builtin_prefetch(list[positions[near]].name);
		const char *name = others->list.items[i].name;
		if (positions[i] != NO_INDEX && !text_equals(list[positions[i]].name, name))
			positions[i] = listed_names_find(names, name);
	}
}
