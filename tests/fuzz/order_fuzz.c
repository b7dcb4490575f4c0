/* The order file reader, and what works on its names: the repairs, diff and their reports. */
#include "support.h"

#include <stdlib.h>

#include "binary/builder.h"
#include "names/lookup/x86.h"
#include "report/diff.h"
#include "report/patch.h"

static struct order *parse(const uint8_t *data, size_t size)
{
	AUTO(input) struct input *input = NULL;
	struct order *order = NULL;
	if (input_from_memory("order", data, size, &input, NULL) == OF_OK)
		order_parse(input, &order, NULL);
	return order;
}

/* A binary that has the names of @order, so that the fuzzer chooses both sides of a match. */
static enum of_status binary_of(const struct order *order, struct binary **out)
{
	TRY(binary_create("app", out, NULL));
	AUTO_FREE code_symbol_array symbols = {0};
	ARRAY_EACH (entry, order->entries) {
		struct code_symbol symbol = {.name = entry->written.name,
					     .address = 64 * entry->line,
					     .size = 1 + entry->line % 3};
		TRY(ARRAY_PUSH(symbols, symbol, NULL));
	}
	return binary_build(*out, &symbols, NULL);
}

static enum of_status compare(const struct order *old_order, const struct order *new_order,
			      size_t variant)
{
	AUTO(binary) struct binary *old_binary = NULL;
	AUTO(binary) struct binary *new_binary = NULL;
	if (variant & 1)
		TRY(binary_of(old_order, &old_binary));
	TRY(binary_of(new_order, &new_binary));
	SCOPED(report) struct report report = {.file = fuzz_discard(), .demangles = true};

	SCOPED(resolved_order) struct resolved_order resolved = {0};
	struct resolve_options options = {
		.matching.old_binary = old_binary, .clones = CLONES_NEW, .follows_aliases = true};
	TRY(order_resolve(old_order, new_binary, &options, &resolved, NULL));
	struct patch_summary summary = patch_summarize(&resolved);
	report_patch_text(&report, &summary);

	SCOPED(diff_result) struct diff_result diff = {0};
	TRY(diff_compare(old_order, new_order,
			 &(struct diff_options){.old_binary = old_binary,
						.new_binary = variant & 2 ? new_binary : NULL},
			 &diff, NULL));
	if (diff.common + diff.renamed.count + diff.removed.count != diff.old.names.list.count ||
	    diff.distance > 0.5)
		abort();
	report_diff_markdown(&report, &diff);
	return OF_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	for (size_t at = 0; at < size;)
		at += x86_decode(data + at, size - at).length;
	AUTO(order) struct order *whole = parse(data, size);
	AUTO(order) struct order *half = parse(data + size / 2, size - size / 2);
	AUTO(order) struct order *other_half = parse(data, size / 2);
	if (whole)
		compare(whole, whole, size);
	if (half && other_half)
		compare(half, other_half, size);
	return 0;
}
