#include "sites/inlined.h"

#include <stdlib.h>

#include "base/key_sort.h"
#include "binary/source_functions.h"
#include "sites/trap_safety.h"

typedef ARRAY(struct keyed_index) place_array;

/* The copies' addresses, each with its function. The rest of what was read is not kept. */
static enum of_status read_places(struct site_list *list, place_array *places, struct of_error *err)
{
	const struct binary *binary = list->binary;
	const struct warnings *warnings = list->options->warnings;
	SCOPED(source_functions) struct source_functions sources = {0};
	TRY(source_functions_read(binary, warnings, &sources, err));
	if (!sources.copies.count || sources.is_incomplete)
		warnings_add(warnings,
			     "%s: %s; build with -g and without -gsplit-dwarf, or name the debug "
			     "file with --debug-file",
			     binary->path,
			     sources.copies.count
				     ? "only some inlined functions can be recorded"
				     : "inlined functions cannot be recorded, as no debug "
				       "information describes its functions");
	else
		list->watched |= WATCHED_INLINED;
	ARRAY_EACH (copy, sources.copies)
		if (source_copy_is_inlined(copy))
			TRY(ARRAY_PUSH(*places,
				       ((struct keyed_index){copy->address, copy->function}), err));
	return OF_OK;
}

/* By function, and then by address. */
static enum of_status sort_places(const place_array *places, struct keyed_index **order,
				  struct of_error *err)
{
	TRY(key_sort(places->items, places->count, err));
	TRY(ALLOCATE(*order, places->count, err));
	for (uint32_t i = 0; i < places->count; i++)
		(*order)[i] = (struct keyed_index){places->items[i].index, i};
	return key_sort(*order, places->count, err);
}

static enum of_status add_site(struct site_list *list, const struct trap_safety *safety,
			       uint32_t function, uint64_t address, struct of_error *err)
{
	if (!trap_safety_allows(safety, address))
		return ARRAY_PUSH(list->unwatched, ((struct unwatched_range){address, 1}), err);
	struct site site = {.address = address,
			    .subject = function,
			    .kind = SITE_INLINED,
			    .guards_next_byte = trap_safety_guards_next_byte(safety, address)};
	return ARRAY_PUSH(list->sites, site, err);
}

enum of_status sites_add_inlined(struct site_list *list, struct of_error *err)
{
	const struct binary *binary = list->binary;
	AUTO_FREE place_array places = {0};
	AUTO_FREE struct keyed_index *order = NULL;
	TRY(read_places(list, &places, err));
	TRY(sort_places(&places, &order, err));

	SCOPED(trap_safety) struct trap_safety safety = {.binary = binary};
	uint32_t examined = NO_INDEX;
	uint64_t previous = NO_ADDRESS;
	for (size_t i = 0; i < places.count; i++) {
		uint32_t function = order[i].key;
		uint64_t address = places.items[order[i].index].key;
		/* A copy at the function's entry needs no site of its own. */
		if (address == previous || address == binary->functions.items[function].address)
			continue;
		previous = address;
		if (!list->has_entry[function]) {
			TRY(ARRAY_PUSH(list->unwatched, ((struct unwatched_range){address, 1}),
				       err));
			continue;
		}
		if (function != examined)
			TRY(trap_safety_examine(&safety, examined = function, err));
		TRY(add_site(list, &safety, function, address, err));
	}
	return OF_OK;
}
