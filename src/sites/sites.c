#include "sites/sites.h"

#include <stdlib.h>

#include "sections/toolchain.h"

static enum of_status add_entries(struct site_list *list, struct of_error *err)
{
	const struct binary *binary = list->binary;
	TRY(ARRAY_RESERVE(list->sites, binary->functions.count, err));
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		const struct function *function = &binary->functions.items[i];
		/* Those of the C runtime are in every program, and no user can mend them. */
		if (function->kind == CODE_LABEL && !toolchain_seems_to_own_label(binary, function))
			list->unsized++;
		if (function->kind != CODE_FUNCTION)
			continue;
		struct site entry = {.address = function->address,
				     .subject = i,
				     .kind = SITE_ENTRY,
				     .guards_next_byte = function->size > 1};
		TRY(ARRAY_PUSH(list->sites, entry, err));
		list->functions++;
	}
	return OF_OK;
}

enum of_status site_list_create(const struct binary *binary, const struct site_options *options,
				struct site_list **out, struct of_error *err)
{
	(void)options;
	AUTO(site_list) struct site_list *list = NULL;
	TRY(ALLOCATE(list, 1, err));
	list->binary = binary;
	TRY(add_entries(list, err));
	*out = TAKE(list);
	return OF_OK;
}

void site_list_free(struct site_list *list)
{
	if (!list)
		return;
	free(list->sites.items);
	free(list);
}

uint32_t site_list_first_from(const struct site_list *list, uint64_t address)
{
	return FIRST_WHERE(i, list->sites.count, list->sites.items[i].address >= address);
}

uint32_t site_list_find(const struct site_list *list, uint64_t address)
{
	uint32_t index = site_list_first_from(list, address);
	bool found = index < list->sites.count && list->sites.items[index].address == address;
	return found ? index : NO_INDEX;
}

/* Each function comes once, so the look-up and the copies of catalog_add_symbol() are spared. */
enum of_status site_list_report(const struct site_list *list, const struct site_visit *visit,
				struct catalog *catalog, struct event_sink *sink,
				struct of_error *err)
{
	const struct site *site = &list->sites.items[visit->site];
	struct event event = {.kind = EVENT_FIRST_CALL,
			      .symbol = catalog->symbols.count,
			      .process = visit->process,
			      .thread = visit->thread,
			      .time = visit->time};
	struct symbol symbol = {.module = visit->module,
				.function = list->binary->functions.items[site->subject]};
	TRY(ARRAY_PUSH(catalog->symbols, symbol, err));
	return sink_accept(sink, &event, err);
}
