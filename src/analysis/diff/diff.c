#include "analysis/diff/diff.h"

#include <stdlib.h>

#include "analysis/diff/steps.h"
#include "base/text.h"
#include "names/section_prefix.h"
#include "names/symbol.h"

/* The names that can settle how one file is read: the binaries', and the other file's. */
struct evidence {
	const struct diff_options *options;
	const struct order *other;
	struct id_table other_names; /* filled on the first question, which few files raise */
	bool has_other_names;
	enum of_status status;
};

static void evidence_deinit(struct evidence *evidence)
{
	id_table_deinit(&evidence->other_names);
}

static enum of_status index_other_names(struct evidence *evidence)
{
	ARRAY_EACH (entry, evidence->other->entries) {
		uint32_t id;
		bool is_in_doubt =
			name_looks_demangled(entry->written.name) ||
			(evidence->other->has_catch_all &&
			 text_equals(entry->written.name, "startup")) ||
			(entry->written.is_section && section_prefix_skip(entry->written.name));
		if (!is_in_doubt)
			TRY(id_table_add_text(&evidence->other_names, entry->written.name, &id,
					      NULL));
	}
	return OF_OK;
}

static bool is_known(void *context, const char *name)
{
	struct evidence *evidence = context;
	const struct diff_options *options = evidence->options;
	if ((options->old_binary && binary_find_name(options->old_binary, name)) ||
	    (options->new_binary && binary_find_name(options->new_binary, name)))
		return true;
	if (!evidence->has_other_names)
		evidence->status = index_other_names(evidence);
	evidence->has_other_names = true;
	return id_table_find_text(&evidence->other_names, name) != NO_INDEX;
}

static enum of_status read_side(struct diff_side *side, const struct order *order,
				const struct order *other, const struct diff_options *options,
				struct of_error *err)
{
	side->path = order->path;
	SCOPED(evidence)
	struct evidence evidence = {
		.options = options, .other = other, .other_names.borrows_keys = true};
	TRY(listed_names_init(
		&side->names, order,
		&(struct entry_rules){{is_known, &evidence}, .skips_initialisers = true}, err));
	return evidence.status == OF_OK ? OF_OK : FAIL_NO_MEMORY(err);
}

static void pairing_deinit(struct pairing *pairing)
{
	free(pairing->new_of_old);
	free(pairing->old_of_new);
	free(pairing->rules);
}

static enum of_status pair_equal_names(struct pairing *pairing, struct of_error *err)
{
	size_t old_count = pairing->old_names->list.count,
	       new_count = pairing->new_names->list.count;
	TRY(ALLOCATE(pairing->new_of_old, old_count, err));
	TRY(ALLOCATE(pairing->old_of_new, new_count, err));
	TRY(ALLOCATE(pairing->rules, new_count, err));
	for (size_t in_old = 0; in_old < old_count; in_old++)
		pairing->new_of_old[in_old] = NO_INDEX;
	listed_names_find_all(pairing->old_names, pairing->new_names, pairing->old_of_new);
	for (uint32_t in_new = 0; in_new < new_count; in_new++)
		if (pairing->old_of_new[in_new] != NO_INDEX)
			pairing->new_of_old[pairing->old_of_new[in_new]] = in_new;
	return OF_OK;
}

static enum of_status list_unpaired(const struct listed_names *names, const uint32_t *partners,
				    diff_name_array *list, struct of_error *err)
{
	for (uint32_t i = 0; i < names->list.count; i++)
		if (partners[i] == NO_INDEX)
			TRY(ARRAY_PUSH(*list, ((struct diff_name){names->list.items[i].name, i, 0}),
				       err));
	return OF_OK;
}

size_t diff_names_in_either(const struct diff_result *result)
{
	return result->old.names.list.count + result->new.names.list.count - result->common;
}

static enum of_status list_changes(const struct pairing *pairing, struct diff_result *result,
				   struct of_error *err)
{
	TRY(list_unpaired(pairing->old_names, pairing->new_of_old, &result->removed, err));
	TRY(list_unpaired(pairing->new_names, pairing->old_of_new, &result->added, err));
	for (uint32_t in_new = 0; in_new < pairing->new_names->list.count; in_new++) {
		if (pairing->rules[in_new] != RULE_NONE)
			TRY(ARRAY_PUSH(result->renamed, pairing_describe(pairing, in_new), err));
		else
			result->common += pairing->old_of_new[in_new] != NO_INDEX;
	}
	size_t changed = result->added.count + result->removed.count;
	result->churn = changed ? 100.0 * changed / diff_names_in_either(result) : 0;
	return OF_OK;
}

enum of_status diff_compare(const struct order *old_order, const struct order *new_order,
			    const struct diff_options *options, struct diff_result *result,
			    struct of_error *err)
{
	TRY(read_side(&result->old, old_order, new_order, options, err));
	TRY(read_side(&result->new, new_order, old_order, options, err));
	result->old.binary = options->old_binary ? options->old_binary : options->new_binary;
	result->new.binary = options->new_binary ? options->new_binary : options->old_binary;

	SCOPED(pairing)
	struct pairing pairing = {.options = options,
				  .old_names = &result->old.names,
				  .new_names = &result->new.names};
	TRY(pair_equal_names(&pairing, err));
	TRY(diff_pair_renamed(&pairing, err));
	TRY(list_changes(&pairing, result, err));
	TRY(diff_measure_ranks(&pairing, result, err));
	if (result->new.binary)
		TRY(diff_measure_sizes(&pairing, result, err));
	if (options->new_binary)
		TRY(diff_measure_pages(old_order, new_order, options, &result->pages, err));
	return diff_compare_data(old_order, new_order, &result->data, err);
}

void diff_result_deinit(struct diff_result *result)
{
	listed_names_deinit(&result->old.names);
	listed_names_deinit(&result->new.names);
	free(result->added.items);
	free(result->removed.items);
	free(result->renamed.items);
	free(result->moved.items);
	free(result->resized.items);
	free(result->data.added.items);
	free(result->data.removed.items);
}

enum of_status diff_check_churn(const struct diff_result *result, double max_percent,
				struct of_error *err)
{
	if (result->churn <= max_percent)
		return OF_OK;
	return FAIL(
		err, OF_E_CHECK,
		"%s: the churn from %s is %.2f%% (%zu added and %zu removed, of %zu names), more "
		"than the %g%% of --max-churn; check in the new file if the change is meant",
		result->new.path, result->old.path, result->churn, result->added.count,
		result->removed.count, diff_names_in_either(result), max_percent);
}
