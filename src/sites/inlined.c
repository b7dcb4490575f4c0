#include "sites/inlined.h"

#include <stdlib.h>

#include "binary/source_functions.h"
#include "sites/trap_safety.h"

/* Where a copy starts. The rest of what the debug information says is not kept. */
struct place {
	uint64_t address;
	uint32_t function, extent;
};

typedef ARRAY(struct place) place_array;

static enum of_status read_places(struct site_list *list, place_array *places, struct of_error *err)
{
	const struct binary *binary = list->binary;
	const struct warnings *warnings = list->options->warnings;
	SCOPED(source_functions) struct source_functions sources = {0};
	TRY(source_functions_read_copies(binary, warnings, &sources, err));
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
	ARRAY_EACH (copy, sources.copies) {
		struct place place = {copy->address, copy->function, copy->extent};
		/* A copy at its function's entry needs no site of its own. */
		if (copy->address != binary->functions.items[copy->function].address)
			TRY(ARRAY_PUSH(*places, place, err));
	}
	return OF_OK;
}

/* Of those at one address, the shortest comes first. */
static int by_function_and_address(const void *a, const void *b)
{
	const struct place *one = a, *other = b;
	return COMPARE(one->function, other->function) ?: COMPARE(one->address, other->address) ?: COMPARE(one->extent, other->extent);
}

static enum of_status leave_unwatched(struct site_list *list, const struct place *place,
				      struct of_error *err)
{
	return ARRAY_PUSH(list->unwatched, ((struct unwatched_range){place->address, 1}), err);
}

static enum of_status add_site(struct site_list *list, const struct trap_safety *safety,
			       const struct place *place, struct of_error *err)
{
	/* LLVM starts a copy before the padding that aligns its loop, where nothing ever runs. */
	uint8_t padding = trap_safety_padding(safety, place->address);
	if (padding >= place->extent)
		padding = 0;
	struct site site = {.address = place->address + padding,
			    .subject = place->function,
			    .kinds = padding ? 0 : SITE_INLINED,
			    .padding = padding};
	if (!trap_safety_allows(safety, site.address))
		return leave_unwatched(list, place, err);
	site.guards_next_byte = trap_safety_guards_next_byte(safety, site.address);
	struct site *last = &list->sites.items[list->sites.count - 1];
	if (!last->padding || last->subject != site.subject || last->address < site.address)
		return ARRAY_PUSH(list->sites, site, err);
	if (last->address > site.address || padding)
		return leave_unwatched(list, place, err);
	last->kinds |= site.kinds;
	return OF_OK;
}

enum of_status sites_add_inlined(struct site_list *list, struct of_error *err)
{
	AUTO_FREE place_array places = {0};
	TRY(read_places(list, &places, err));
	ARRAY_SORT(places, by_function_and_address);
	SCOPED(trap_safety) struct trap_safety safety = {.binary = list->binary};
	ARRAY_EACH (place, places) {
		bool is_first = place == places.items || place[-1].function != place->function;
		if (!is_first && place[-1].address == place->address)
			continue;
		if (!list->has_entry[place->function]) {
			TRY(leave_unwatched(list, place, err));
			continue;
		}
		if (is_first)
			TRY(trap_safety_examine(&safety, place->function, err));
		TRY(add_site(list, &safety, place, err));
	}
	return OF_OK;
}
