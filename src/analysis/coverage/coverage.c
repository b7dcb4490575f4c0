#include "analysis/coverage/coverage.h"

#include <stdlib.h>

#include "analysis/coverage/modules.h"

void coverage_deinit(struct coverage *coverage)
{
	free(coverage->modules.items);
	free(coverage->functions.items);
	arena_deinit(&coverage->arena);
}

void coverage_totals_add(struct coverage_totals *totals, const struct coverage_function *function)
{
	totals->functions++;
	totals->bytes += function->size;
	if (function->covered) {
		totals->covered++;
		totals->covered_bytes += function->size;
	}
}

double coverage_percent(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 100;
}

bool coverage_filter_keeps(struct filter_rules *filter, const struct module *module,
			   const struct function *function, const char *source_path)
{
	if (!filter || !filter->selects_functions)
		return true;
	bool is_lumped = filter_lump_of_function(filter, module, function);
	return filter_keeps_function(filter, module, function, source_path) && !is_lumped;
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
				     const struct source_position *sources,
				     struct filter_rules *filter, struct of_error *err)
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
			.covered = module->ran[i],
		};
		bool counts =
			function->kind == CODE_FUNCTION &&
			coverage_filter_keeps(filter, &module->module, function, row.source.file);
		module->rows[i] = counts ? coverage->functions.count : NO_INDEX;
		if (counts)
			TRY(ARRAY_PUSH(coverage->functions, row, err));
	}
	return OF_OK;
}

static void add_fragments(struct coverage *coverage, const struct coverage_module *module)
{
	ARRAY_EACH (function, module->module.binary->functions)
		if (function->kind == CODE_FRAGMENT && module->rows[function->parent] != NO_INDEX)
			coverage->functions.items[module->rows[function->parent]].size +=
				function->size;
}

static void check_completeness(struct coverage *coverage, const struct profile *profile,
			       const struct warnings *warnings)
{
	coverage->runs = profile->runs.count;
	coverage->is_complete = true;
	ARRAY_EACH (run, profile->runs) {
		if (run->header.content & RUN_IS_COMPLETE)
			continue;
		coverage->is_complete = false;
		warnings_add(warnings,
			     "%s: a sampled or partial profile cannot show that a function never "
			     "ran, so the coverage is a lower bound; `orderfile record` sees every "
			     "function",
			     run->header.source);
		return;
	}
}

enum of_status coverage_make(struct coverage *coverage, struct profile *profile,
			     const struct trace_request *request,
			     const struct coverage_options *options, struct of_error *err)
{
	TRY(coverage_find_modules(coverage, profile, request, options->needs_every_module, err));
	for (uint32_t i = 0; i < coverage->modules.count; i++) {
		const struct source_position *sources = NULL;
		if (options->reads_sources || filters_by_path(options->filter))
			TRY(source_lines_read(coverage->modules.items[i].module.binary,
					      &coverage->arena, request->warnings, &sources, err));
		TRY(list_functions(coverage, i, sources, options->filter, err));
		add_fragments(coverage, &coverage->modules.items[i]);
	}
	ARRAY_EACH (function, coverage->functions) {
		coverage_totals_add(&coverage->totals, function);
		coverage_totals_add(&coverage->modules.items[function->module].totals, function);
	}
	bool is_filtered = options->filter && options->filter->selects_functions;
	if (is_filtered)
		filter_rules_warn_of_unused(options->filter, false, request->warnings);
	if (coverage->totals.functions == 0)
		return FAIL(err, OF_E_INPUT, "%s: %s", coverage->modules.items[0].module.path,
			    is_filtered ? "the filters leave no function to count; widen them"
					: "no function symbol has a size; give each a .size");
	check_completeness(coverage, profile, request->warnings);
	return OF_OK;
}
