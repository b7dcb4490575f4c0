#include "profile/module_details.h"

#include <stdlib.h>

#include "base/text.h"

struct stretch {
	uint64_t start, end;
};

void module_details_deinit(struct module_details *details)
{
	free(details->addresses_hold);
	free(details->unwatched.items);
	free(details->inlined.items);
}

static int by_start(const void *a, const void *b)
{
	return COMPARE(((const struct stretch *)a)->start, ((const struct stretch *)b)->start);
}

/* Afterwards the ends rise too, so that one search tells whether an address is covered. */
static void prepare_for_search(stretch_array *stretches)
{
	ARRAY_SORT(*stretches, by_start);
	for (size_t i = 1; i < stretches->count; i++)
		if (stretches->items[i].end < stretches->items[i - 1].end)
			stretches->items[i].end = stretches->items[i - 1].end;
}

static bool covers(const stretch_array *stretches, uint64_t address)
{
	size_t past = FIRST_WHERE(i, stretches->count, stretches->items[i].start > address);
	return past && address < stretches->items[past - 1].end;
}

bool module_details_is_unwatched(const struct module_details *details, uint64_t address)
{
	return covers(&details->unwatched, address);
}

bool module_details_has_inlined(const struct module_details *details, uint64_t address)
{
	return covers(&details->inlined, address);
}

static bool is_in_place(const struct binary *binary, const struct function *function)
{
	uint32_t index = binary_find_start(binary, function->address);
	return index != NO_INDEX && binary->functions.items[index].size == function->size &&
	       text_equals(binary->functions.items[index].name, function->name);
}

/* Without build ids, every function that ran must have its name, address and size. */
static void find_same_builds(bool *holds, const struct profile *profile, const bool *is_chosen,
			     const struct binary *binary)
{
	const struct catalog *catalog = &profile->catalog;
	for (size_t i = 0; i < catalog->modules.count; i++) {
		const struct module *module = &catalog->modules.items[i];
		holds[i] = is_chosen[i] && (module_is_build(module, binary) ||
					    (!module->build_id && !binary->build_id));
	}
	for (size_t i = 0; !binary->build_id && i < profile->earliest_calls.count; i++) {
		const struct symbol *symbol =
			&catalog->symbols.items[profile->earliest_calls.items[i].symbol];
		holds[symbol->module] =
			holds[symbol->module] && is_in_place(binary, &symbol->function);
	}
}

static enum of_status add_detail(struct module_details *details, const struct run_detail *detail,
				 struct of_error *err)
{
	bool holds = details->addresses_hold[detail->module];
	if (detail->kind == EVENT_INLINED && holds)
		return ARRAY_PUSH(details->inlined,
				  ((struct stretch){detail->address, detail->address + 1}), err);
	if (detail->kind == EVENT_UNWATCHED && holds) {
		uint64_t end = detail->address + detail->size;
		struct stretch range = {detail->address, end < detail->size ? UINT64_MAX : end};
		return ARRAY_PUSH(details->unwatched, range, err);
	}
	/* In another build, the functions that were left out may be anywhere. */
	if (detail->kind == EVENT_WATCHED && !holds && detail->watched & WATCHED_SOME_ENTRIES)
		return ARRAY_PUSH(details->unwatched, ((struct stretch){0, UINT64_MAX}), err);
	return OF_OK;
}

enum of_status module_details_init(struct module_details *details, const struct profile *profile,
				   const bool *is_chosen, const struct binary *binary,
				   struct of_error *err)
{
	TRY(ALLOCATE(details->addresses_hold, profile->catalog.modules.count, err));
	if (binary)
		find_same_builds(details->addresses_hold, profile, is_chosen, binary);
	ARRAY_EACH (run, profile->runs)
		ARRAY_EACH (detail, run->details)
			if (is_chosen[detail->module])
				TRY(add_detail(details, detail, err));
	prepare_for_search(&details->unwatched);
	prepare_for_search(&details->inlined);
	return OF_OK;
}
