#include "analysis/coverage/coverage.h"

#include <stdlib.h>

#include "analysis/coverage/modules.h"
#include "analysis/coverage/one_binary.h"
#include "analysis/coverage/shipped.h"
#include "analysis/coverage/source_table.h"
#include "analysis/coverage/test_programs.h"

void coverage_deinit(struct coverage *coverage)
{
	free(coverage->modules.items);
	free(coverage->unreadable.items);
	free(coverage->functions.items);
	recorded_builds_deinit(&coverage->builds);
	source_table_free(coverage->source_table);
	ARRAY_EACH (binary, coverage->own_binaries)
		binary_free(*binary);
	free(coverage->own_binaries.items);
	arena_deinit(&coverage->arena);
}

void coverage_totals_add(struct coverage_totals *totals, const struct coverage_function *function)
{
	totals->functions++;
	totals->bytes += function->size;
	totals->only_in_tests += function->state == RUN_IN_TESTS;
	totals->unknown += function->state == RUN_UNKNOWN;
	if (has_run(function->state)) {
		totals->covered++;
		totals->covered_bytes += function->size;
	}
}

double coverage_percent(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 100;
}

double coverage_percent_shown(uint64_t part, uint64_t whole)
{
	return whole ? (double)(uint64_t)(1000.0 * (double)part / (double)whole) / 10 : 100;
}

bool coverage_filter_keeps(struct filter_rules *filter, const struct module *module,
			   const struct function *function, const char *source_path)
{
	if (!filter || !filter->selects_functions)
		return true;
	bool is_lumped = filter_lump_of_function(filter, module, function);
	return filter_keeps_function(filter, module, function, source_path) && !is_lumped;
}

enum of_status coverage_read_sources(struct coverage *coverage, struct coverage_module *module,
				     struct of_error *err)
{
	if (module->sources)
		return OF_OK;
	return remapped_lines_read(&coverage->options.remaps, module->module.binary,
				   &coverage->arena, coverage->warnings, &module->sources, err);
}

enum of_status coverage_read_source_table(struct coverage *coverage, struct of_error *err)
{
	return coverage->source_table ? OF_OK
				      : source_table_make(coverage, &coverage->source_table, err);
}

static bool filters_by_path(const struct filter_rules *filter)
{
	if (filter)
		ARRAY_EACH (rule, filter->list)
			if (rule->selects == SELECTS_NAME && strpbrk(rule->word, "/."))
				return true;
	return false;
}

static enum of_status list_functions(struct coverage *coverage, uint32_t index,
				     const struct source_position *sources, struct of_error *err)
{
	struct coverage_module *module = &coverage->modules.items[index];
	const struct binary *binary = module->module.binary;
	TRY(ARENA_ALLOCATE(&coverage->arena, module->rows, binary->functions.count, err));
	TRY(ARRAY_RESERVE(coverage->functions, coverage->functions.count + binary->functions.count,
			  err));
	for (size_t i = 0; i < binary->functions.count; i++) {
		const struct function *function = &binary->functions.items[i];
		struct coverage_function row = {
			.function = function,
			.source = sources ? sources[i] : (struct source_position){0},
			.size = function->size,
			.module = index,
			.state = module->states[i],
		};
		bool counts = function->kind == CODE_FUNCTION &&
			      coverage_filter_keeps(coverage->options.filter, &module->module,
						    function, row.source.file);
		module->rows[i] = counts ? coverage->functions.count : NO_INDEX;
		if (counts)
			TRY(ARRAY_PUSH(coverage->functions, row, err));
	}
	ARRAY_EACH (function, binary->functions)
		if (function->kind == CODE_FRAGMENT && module->rows[function->parent] != NO_INDEX)
			coverage->functions.items[module->rows[function->parent]].size +=
				function->size;
	return OF_OK;
}

static enum of_status count_binary_functions(struct coverage *coverage, struct of_error *err)
{
	bool needs_sources =
		coverage->options.reads_sources || filters_by_path(coverage->options.filter);
	for (uint32_t i = 0; i < coverage->modules.count; i++) {
		struct coverage_module *module = &coverage->modules.items[i];
		if (needs_sources)
			TRY(coverage_read_sources(coverage, module, err));
		TRY(list_functions(coverage, i, needs_sources ? module->sources : NULL, err));
	}
	ARRAY_EACH (function, coverage->functions)
		coverage_totals_add(&coverage->modules.items[function->module].totals, function);
	return OF_OK;
}

int coverage_compare_sources(const struct source_position *a, const struct source_position *b)
{
	if (!a->file || !b->file)
		return COMPARE(!a->file, !b->file);
	int order = a->file == b->file ? 0 : strcmp(a->file, b->file);
	return order ? order : COMPARE(a->line, b->line);
}

static int by_source(const void *left, const void *right)
{
	const struct coverage_function *a = left, *b = right;
	int order = coverage_compare_sources(&a->source, &b->source);
	return order ? order : COMPARE(a->function, b->function);
}

/* A module's totals are of its own copies, so that a file which never ran stays at 0%. */
static enum of_status count_source_functions(struct coverage *coverage, struct of_error *err)
{
	TRY(coverage_read_source_table(coverage, err));
	const struct source_table *table = coverage->source_table;
	AUTO_FREE uint32_t *row_numbers = NULL; /* by entry, counted from 1 */
	TRY(ALLOCATE(row_numbers, table->entries.count, err));
	ARRAY_EACH (share, table->shares) {
		const struct source_entry *entry = &table->entries.items[share->entry];
		struct coverage_module *module = &coverage->modules.items[share->module];
		struct coverage_function row = {&table->names->functions.items[share->entry],
						entry->source, share->size, share->module,
						share->state};
		if (!coverage_filter_keeps(coverage->options.filter, &module->module, row.function,
					   row.source.file))
			continue;
		run_state_join(&row.state, entry->state_in_tests);
		coverage_totals_add(&module->totals, &row);
		row.state = entry->state;
		uint32_t *number = &row_numbers[share->entry];
		if (*number) {
			coverage->functions.items[*number - 1].size += row.size;
			continue;
		}
		TRY(ARRAY_PUSH(coverage->functions, row, err));
		*number = coverage->functions.count;
	}
	ARRAY_SORT(coverage->functions, by_source);
	return OF_OK;
}

static void check_completeness(struct coverage *coverage, const struct profile *profile)
{
	coverage->runs = profile->runs.count;
	coverage->is_complete = true;
	ARRAY_EACH (run, profile->runs) {
		if (run->header.content & RUN_IS_COMPLETE)
			continue;
		coverage->is_complete = false;
		coverage->has_gaps = run->header.content & RUN_HAS_DETAILS;
		warnings_add(coverage->warnings, "%s: %s", run->header.source,
			     coverage->has_gaps
				     ? "the recording used --skip or --no-symbols, or "
				       "missed a part of the run, so the coverage is a lower bound"
				     : "a sampled or partial profile cannot show that a "
				       "function never ran, so the coverage is a lower "
				       "bound; `orderfile record` sees every function");
		return;
	}
}

enum of_status coverage_open(struct coverage *coverage, struct profile *profile,
			     const struct trace_request *request,
			     const struct coverage_options *options, struct of_error *err)
{
	const struct module_search *search = &request->search;
	struct binary_options opening = {.debug_file = search->debug_file,
					 .root = search->root,
					 .warnings = request->warnings};
	coverage->options = *options;
	coverage->warnings = request->warnings;

	TRY(recorded_builds_init(&coverage->builds, profile,
				 options->shipped.count ? NULL : search->pattern, err));
	if (options->shipped.count)
		return coverage_add_shipped(coverage, &opening, err);
	if (request->binary)
		return coverage_add_binary(coverage, request->binary, search->pattern, err);
	TRY(coverage_add_loaded(coverage, err));
	/* Each module stands for itself, so there are no test programs. */
	ARRAY_EACH (build, coverage->builds.list)
		build->is_covered = true;
	return OF_OK;
}

static int by_path(const void *left, const void *right)
{
	const struct coverage_module *a = left, *b = right;
	return strcmp(a->module.path, b->module.path);
}

enum of_status coverage_count(struct coverage *coverage, struct of_error *err)
{
	if (coverage->modules.count == 0)
		return FAIL(err, OF_E_NO_SYMBOLS, "%s",
			    coverage->unreadable.count
				    ? coverage->unreadable.items[0].problem
				    : "the filters leave no file to count; widen them");
	ARRAY_SORT(coverage->modules, by_path);
	TRY(coverage_credit_test_programs(coverage, err));
	TRY(coverage->options.unit == COUNTS_SOURCE_FUNCTIONS
		    ? count_source_functions(coverage, err)
		    : count_binary_functions(coverage, err));
	ARRAY_EACH (function, coverage->functions)
		coverage_totals_add(&coverage->totals, function);
	const struct filter_rules *filter = coverage->options.filter;
	bool is_filtered = filter && filter->selects_functions;
	if (is_filtered)
		filter_rules_warn_of_unused(filter, false, coverage->warnings);
	if (coverage->totals.functions == 0)
		return FAIL(err, OF_E_INPUT, "%s: %s", coverage->modules.items[0].module.path,
			    is_filtered ? "the filters leave no function to count; widen them"
					: "no function symbol has a size; give each a .size");
	check_completeness(coverage, coverage->builds.profile);
	return OF_OK;
}

bool coverage_shows_a_run(const struct coverage *coverage)
{
	ARRAY_EACH (module, coverage->modules)
		for (size_t i = 0; i < module->module.binary->functions.count; i++)
			if (has_run(module->states[i]))
				return true;
	return coverage->totals.covered;
}
