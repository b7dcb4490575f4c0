#include "sites/sites.h"

#include <stdlib.h>

#include "sections/toolchain.h"
#include "sites/blocks.h"
#include "sites/inlined.h"
#include "trace/filter_rules.h"

enum of_status site_options_check(const struct site_options *options, struct of_error *err)
{
	if (options->inlined && options->no_symbols)
		return FAIL(err, OF_E_USAGE,
			    "--inlined needs debug information, which --no-symbols does without; "
			    "leave out one of them");
	if (options->blocks && options->no_symbols)
		return FAIL(err, OF_E_USAGE,
			    "--blocks needs symbols, which --no-symbols does without; leave out "
			    "one of them");
	ARRAY_EACH (word, options->skip) {
		if (**word == ':')
			return FAIL(err, OF_E_USAGE, "--skip %s: name a function, or a pattern",
				    *word);
		/* The function would get the very trap that it must not have. */
		if (options->no_symbols && !strstr(*word, "0x"))
			return FAIL(err, OF_E_USAGE,
				    "--skip %s: with --no-symbols a function has no name; give the "
				    "address that nm shows in the unstripped build, without its "
				    "leading zeros, as in --skip 0x1a40",
				    *word);
	}
	return OF_OK;
}

unsigned site_options_content(const struct site_options *options)
{
	bool leaves_gaps = options->no_symbols || options->skip.count;
	return RUN_HAS_ORDER | (leaves_gaps ? 0 : RUN_IS_COMPLETE) |
	       (leaves_gaps || options->inlined || options->blocks || options->data
			? RUN_HAS_DETAILS
			: 0);
}

static enum of_status choose_functions(struct site_list *list, struct of_error *err)
{
	const struct binary *binary = list->binary;
	const text_array *skip = &list->options->skip;
	SCOPED(filter_rules) struct filter_rules rules = {0};
	TRY(filter_rules_init(&rules, &(struct filter_options){.exclude = *skip}, err));
	TRY(ALLOCATE(list->has_entry, binary->functions.count, err));
	struct module module = {.path = binary->path};
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		const struct function *function = &binary->functions.items[i];
		/* Those of the C runtime are in every program, and no user can mend them. */
		if (function->kind == CODE_LABEL && !toolchain_seems_to_own_label(binary, function))
			list->unsized++;
		if (function->kind != CODE_FUNCTION)
			continue;
		list->has_entry[i] =
			!skip->count || filter_keeps_function(&rules, &module, function, NULL);
		list->skipped += !list->has_entry[i];
	}
	TRY(ALLOCATE(list->skip_matched, skip->count, err));
	for (size_t i = 0; i < skip->count; i++)
		list->skip_matched[i] = rules.list.items[i].was_matched;
	return rules.forms.status == OF_OK ? OF_OK : FAIL_NO_MEMORY(err);
}

static enum of_status add_unwatched(struct site_list *list, uint64_t start, uint64_t end,
				    struct of_error *err)
{
	return start < end ? ARRAY_PUSH(list->unwatched,
					((struct unwatched_range){start, end - start}), err)
			   : OF_OK;
}

static enum of_status add_entries(struct site_list *list, struct of_error *err)
{
	const struct binary *binary = list->binary;
	TRY(ARRAY_RESERVE(list->sites, binary->functions.count, err));
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		const struct function *function = &binary->functions.items[i];
		if (function->kind == CODE_FUNCTION && !list->has_entry[i])
			TRY(add_unwatched(list, function->address, function->address + 1, err));
		if (!list->has_entry[i])
			continue;
		struct site entry = {.address = function->address,
				     .subject = i,
				     .kinds = SITE_ENTRY,
				     .guards_next_byte = function->size > 1};
		TRY(ARRAY_PUSH(list->sites, entry, err));
		list->functions++;
	}
	return OF_OK;
}

/* One row of an unwind table may cover several functions, so any other byte may be an entry. */
static enum of_status leave_the_rest_unwatched(struct site_list *list, struct of_error *err)
{
	list->unwatched.count = 0;
	ARRAY_EACH (segment, list->binary->segments) {
		if (!segment->executable)
			continue;
		uint64_t start = segment->address, end = start + segment->memory_size;
		for (uint32_t i = site_list_first_from(list, start);
		     i < list->sites.count && list->sites.items[i].address < end; i++) {
			TRY(add_unwatched(list, start, list->sites.items[i].address, err));
			start = list->sites.items[i].address + 1;
		}
		TRY(add_unwatched(list, start, end, err));
	}
	return OF_OK;
}

static int by_address(const void *a, const void *b)
{
	return COMPARE(((const struct site *)a)->address, ((const struct site *)b)->address);
}

enum of_status site_list_create(const struct binary *binary, const struct site_options *options,
				struct site_list **out, struct of_error *err)
{
	AUTO(site_list) struct site_list *list = NULL;
	TRY(ALLOCATE(list, 1, err));
	list->binary = binary;
	list->options = options;
	TRY(choose_functions(list, err));
	TRY(add_entries(list, err));
	if (binary->is_nameless)
		TRY(leave_the_rest_unwatched(list, err));
	if (binary->is_nameless || list->skipped)
		list->watched |= WATCHED_SOME_ENTRIES;
	if (options->data)
		list->watched |= WATCHED_DATA;
	if (options->inlined) {
		TRY(sites_add_inlined(list, err));
		ARRAY_SORT(list->sites, by_address);
	}
	if (options->blocks)
		TRY(sites_add_blocks(list, err));
	*out = TAKE(list);
	return OF_OK;
}

void site_list_free(struct site_list *list)
{
	if (!list)
		return;
	free(list->sites.items);
	free(list->unwatched.items);
	free(list->has_entry);
	free(list->skip_matched);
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

enum of_status site_list_announce(const struct site_list *list, uint32_t module,
				  struct event_sink *sink, struct of_error *err)
{
	struct event event = {.kind = EVENT_WATCHED, .module = module, .watched = list->watched};
	if (list->watched)
		TRY(sink_accept(sink, &event, err));
	ARRAY_EACH (range, list->unwatched) {
		event = (struct event){.kind = EVENT_UNWATCHED,
				       .module = module,
				       .address = range->address,
				       .size = range->size};
		TRY(sink_accept(sink, &event, err));
	}
	return OF_OK;
}

static enum of_status find_symbol(const struct site_list *list, const struct site_visit *visit,
				  struct catalog *catalog, uint32_t *id, struct of_error *err)
{
	uint32_t function = list->sites.items[visit->site].subject;
	struct symbol symbol = {.module = visit->module,
				.function = list->binary->functions.items[function]};
	if (list->binary->is_nameless) {
		symbol.function.kind = CODE_UNKNOWN;
		symbol.function.cold_part = COLD_PART_UNKNOWN;
	}
	/* All modules must go the same way: the look-up numbers only the symbols that it has seen.
	 */
	if (site_options_content(list->options) & RUN_HAS_DETAILS)
		return catalog_add_symbol(catalog, symbol.module, &symbol.function, id, err);
	/* Each function comes once, so the look-up and the copies of its names are spared. */
	*id = catalog->symbols.count;
	return ARRAY_PUSH(catalog->symbols, symbol, err);
}

enum of_status site_list_report(const struct site_list *list, const struct site_visit *visit,
				struct catalog *catalog, struct event_sink *sink,
				struct of_error *err)
{
	const struct site *site = &list->sites.items[visit->site];
	struct event event = {.kind = EVENT_FIRST_CALL,
			      .process = visit->process,
			      .thread = visit->thread,
			      .time = visit->time};
	TRY(find_symbol(list, visit, catalog, &event.symbol, err));
	if (site->kinds & SITE_ENTRY)
		TRY(sink_accept(sink, &event, err));
	if (site->kinds & SITE_BLOCK) {
		struct event block = event;
		block.kind = EVENT_BLOCK;
		block.address = site->address - site->block_lead;
		block.size = site->block_size;
		block.amount = site->block_id;
		TRY(sink_accept(sink, &block, err));
	}
	event.kind = EVENT_INLINED;
	event.address = site->address - site->padding;
	if (site->padding)
		TRY(sink_accept(sink, &event, err));
	event.address = site->address;
	return site->kinds & SITE_INLINED ? sink_accept(sink, &event, err) : OF_OK;
}
