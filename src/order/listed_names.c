#include "order/listed_names.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "binary/names.h"

enum {
	/* A function has one section and its cold part another, so more are a writer's guesses. */
	MOST_REAL_SECTIONS = 2,
	/* A few demangled names are a slip, and are looked up one by one. */
	ENTRIES_PER_DEMANGLED_NAME = 20,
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
		if (name_is_mangled(entry->name)) {
			mangled++;
		} else if (name_looks_demangled(entry->name) && !is_known(reading, entry->name)) {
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
		order->path, first->line, first->name);
}

/* Mach-O puts an underscore before every name. */
static bool has_extra_underscores(const struct reading *reading)
{
	size_t underscored = 0;
	ARRAY_EACH (entry, reading->order->entries)
		underscored += !entry->is_section && entry->name[0] == '_' &&
			       !name_is_mangled(entry->name);
	if (2 * underscored <= reading->order->entries.count)
		return false;
	size_t known_with = 0, known_without = 0;
	ARRAY_EACH (entry, reading->order->entries) {
		if (entry->name[0] != '_')
			continue;
		known_with += is_known(reading, entry->name);
		known_without += is_known(reading, entry->name + 1);
	}
	return known_without > known_with;
}

static bool is_spelling_of(const struct order_entry *other, const struct order_entry *entry,
			   const char *name)
{
	return other->statement == entry->statement &&
	       (text_equals(other->name, name) ||
		text_equals(order_name_without_prefix(other->name), name));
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
	if (!text_after(entry->name, "unlikely.") && !text_after(entry->name, "split."))
		return OF_OK;
	if (is_guess(reading->order, entry, *name))
		return OF_OK;
	const char *fragment;
	TRY(arena_format(reading->arena, &fragment, err, "%s.cold", *name));
	if (is_known(reading, fragment))
		*name = fragment;
	return OF_OK;
}

static enum of_status name_of(const struct reading *reading, const struct order_entry *entry,
			      const char **name, struct of_error *err)
{
	*name = entry->literal && is_known(reading, entry->literal) ? entry->literal : entry->name;
	if (reading->drops_underscore && (*name)[0] == '_' && (*name)[1])
		++*name;
	const char *rest = entry->is_section ? order_name_without_prefix(*name) : NULL;
	if (!rest || is_known(reading, *name))
		return OF_OK;
	bool is_clone_of_prefix = name_base_length(*name) < (size_t)(rest - *name);
	if (is_clone_of_prefix && !is_known(reading, rest))
		return OF_OK; /* `exit.part.0` */
	*name = rest;
	return prefer_fragment(reading, entry, name, err);
}

enum of_status listed_names_init(struct listed_names *names, const struct order *order,
				 const struct known_names *known, struct of_error *err)
{
	names->positions.borrows_keys = true;
	struct reading reading = {.order = order, .known = known, .arena = &names->arena};
	TRY(refuse_demangled(&reading, err));
	reading.drops_underscore = has_extra_underscores(&reading);
	ARRAY_EACH (entry, order->entries) {
		struct listed_name listed = {.entry = entry};
		TRY(name_of(&reading, entry, &listed.name, err));
		uint32_t id;
		TRY(id_table_add(&names->positions, listed.name, strlen(listed.name), &id, err));
		if (id >= names->list.count)
			TRY(ARRAY_PUSH(names->list, listed, err));
		names->list.items[id].mentions++;
	}
	return OF_OK;
}

void listed_names_deinit(struct listed_names *names)
{
	free(names->list.items);
	id_table_deinit(&names->positions);
	arena_deinit(&names->arena);
}

uint32_t listed_names_find(const struct listed_names *names, const char *name)
{
	return id_table_find(&names->positions, name, strlen(name));
}
