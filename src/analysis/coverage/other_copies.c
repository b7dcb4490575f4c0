/*
 * Which copy of a function serves a call is the choice of the compiler, the linker or the loader.
 * So a copy is not lost while another one runs: a clone, the copy of another unit or module, or one
 * that was inlined. An instance of a template, or a part that was split off, is code of its own,
 * and is excused only by a copy that has started to run in its place.
 */
#include <stdlib.h>

#include "analysis/coverage/comparison.h"
#include "analysis/coverage/source_table.h"
#include "base/digest.h"
#include "base/groups.h"
#include "names/symbol.h"

struct excuses {
	const struct coverage *coverage;
	bool *is_wanted;	 /* by entry of the source table: a copy of it is lost */
	bool *has_started;	 /* by entry */
	struct id_table running; /* digests of an entry and the stem of a copy that runs */
	struct groups by_family; /* rows that have started to run */
	bool has_lost_rust;
};

static void excuses_deinit(struct excuses *excuses)
{
	free(excuses->is_wanted);
	free(excuses->has_started);
	id_table_deinit(&excuses->running);
	groups_deinit(&excuses->by_family);
}

static uint32_t entry_of_row(const struct coverage *coverage, const struct coverage_function *row)
{
	const struct binary *binary = coverage->modules.items[row->module].module.binary;
	return coverage->source_table
		       ? coverage->source_table
				 ->entry_of[row->module][row->function - binary->functions.items]
		       : NO_INDEX;
}

static uint64_t digest_of_family(uint32_t owner, const struct function *function)
{
	return digest_add_bytes(owner, function->name,
				name_parse_in(function->name, function->file).family_length);
}

/* The hash in a Rust name makes it one function wherever it is, without debug information too. */
static bool is_rust(const struct function *function)
{
	return name_parse(function->name).language == LANGUAGE_RUST;
}

static enum of_status note_running(struct excuses *excuses, uint32_t index, struct of_error *err)
{
	const struct coverage *coverage = excuses->coverage;
	const struct coverage_module *module = &coverage->modules.items[index];
	for (size_t i = 0; i < module->module.binary->functions.count; i++) {
		if (!has_run(module->states[i]))
			continue;
		const struct function *function = &module->module.binary->functions.items[i];
		uint32_t entry = coverage->source_table ? coverage->source_table->entry_of[index][i]
							: NO_INDEX;
		if (entry == NO_INDEX ? !excuses->has_lost_rust || !is_rust(function)
				      : !excuses->is_wanted[entry])
			continue;
		uint64_t digest = digest_of_family(entry, function);
		uint32_t id;
		TRY(id_table_add(&excuses->running, &digest, sizeof digest, &id, err));
	}
	return OF_OK;
}

static enum of_status note_started(struct excuses *excuses, const struct coverage_function *row,
				   struct of_error *err)
{
	uint32_t entry = entry_of_row(excuses->coverage, row);
	uint64_t family = digest_of_family(row->module, row->function);
	if (entry != NO_INDEX)
		excuses->has_started[entry] = true;
	return groups_add(&excuses->by_family, &family, sizeof family,
			  row - excuses->coverage->functions.items, err);
}

/* By their symbols alone. The clone of a global is a static. */
static bool are_clones(const struct coverage_function *a, const struct coverage_function *b)
{
	unsigned suffixes =
		name_parse(a->function->name).suffixes | name_parse(b->function->name).suffixes;
	return suffixes & SUFFIX_CLONE && text_equals(a->source.file, b->source.file) &&
	       (!a->function->file || !b->function->file ||
		text_equals(a->function->file, b->function->file));
}

static bool has_clone_that_started(const struct excuses *excuses,
				   const struct coverage_function *row)
{
	const struct groups *families = &excuses->by_family;
	uint64_t family = digest_of_family(row->module, row->function);
	for (const struct group_link *link =
		     groups_first(families, groups_find(families, &family, sizeof family));
	     link; link = groups_next(families, link))
		if (are_clones(row, &excuses->coverage->functions.items[link->value]))
			return true;
	return false;
}

static bool is_excused(const struct excuses *excuses, const struct coverage_function *row)
{
	const struct coverage *coverage = excuses->coverage;
	uint32_t entry = entry_of_row(coverage, row);
	if (!coverage->modules.items[row->module].ran_itself)
		return false;
	if (entry == NO_INDEX ? has_clone_that_started(excuses, row) : excuses->has_started[entry])
		return true;
	if (name_is_split_off(row->function->name))
		return false;
	uint64_t digest = digest_of_family(entry, row->function);
	return id_table_find(&excuses->running, &digest, sizeof digest) != NO_INDEX ||
	       (entry != NO_INDEX && coverage->source_table->entries.items[entry].ran_inlined);
}

enum of_status excuse_copies(struct coverage_changes *changes, struct coverage *coverage,
			     struct of_error *err)
{
	coverage_function_list *lost = &changes->lists[CHANGE_NO_LONGER_COVERED];
	if (lost->count == 0)
		return OF_OK;
	SCOPED(excuses) struct excuses excuses = {.coverage = coverage};
	ARRAY_EACH (row, *lost) {
		excuses.has_lost_rust |= is_rust((*row)->function);
		if ((*row)->source.line)
			TRY(coverage_read_source_table(coverage, err));
	}
	size_t entries = coverage->source_table ? coverage->source_table->entries.count : 0;
	TRY(ALLOCATE(excuses.is_wanted, entries, err));
	TRY(ALLOCATE(excuses.has_started, entries, err));
	ARRAY_EACH (row, *lost)
		if (entry_of_row(coverage, *row) != NO_INDEX)
			excuses.is_wanted[entry_of_row(coverage, *row)] = true;
	for (uint32_t i = 0; i < coverage->modules.count; i++)
		TRY(note_running(&excuses, i, err));
	ARRAY_EACH (row, changes->lists[CHANGE_NEWLY_COVERED])
		TRY(note_started(&excuses, *row, err));
	size_t kept = 0;
	ARRAY_EACH (row, *lost)
		if (!is_excused(&excuses, *row))
			lost->items[kept++] = *row;
	lost->count = kept;
	return OF_OK;
}
