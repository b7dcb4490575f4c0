#include "report/coverage/coverage.h"
#include "report/source.h"

static const char *const change_keys[CHANGE_KIND_COUNT] = {
	[CHANGE_NO_LONGER_COVERED] = "no_longer_covered",
	[CHANGE_NEW_AND_NEVER_RUN] = "new_and_never_run",
	[CHANGE_NEWLY_COVERED] = "newly_covered",
	[CHANGE_REMOVED] = "removed",
};

struct writing {
	struct report *report;
	const struct coverage *coverage;
	struct json_writer json;
};

static void put_totals(struct json_writer *json, const struct coverage_totals *totals)
{
	json_put_count(json, "functions", totals->functions);
	json_put_count(json, "covered", totals->covered);
	json_put_count(json, "bytes", totals->bytes);
	json_put_count(json, "covered_bytes", totals->covered_bytes);
	if (totals->only_in_tests)
		json_put_count(json, "only_in_tests", totals->only_in_tests);
	if (totals->unknown)
		json_put_count(json, "unknown", totals->unknown);
}

static void put_totals_object(struct json_writer *json, const char *key,
			      const struct coverage_totals *totals)
{
	json_begin_object(json, key);
	put_totals(json, totals);
	json_end_object(json);
}

static void put_function(struct writing *writing, const struct coverage_function *row,
			 const struct module *module)
{
	struct json_writer *json = &writing->json;
	struct function whole = *row->function;
	whole.size = row->size;
	json_begin_object(json, NULL);
	report_put_function(writing->report, json, &whole, module->path);
	bool is_of_source = writing->coverage->options.unit == COUNTS_SOURCE_FUNCTIONS;
	if (!is_of_source && row->size != row->function->size)
		json_put_count(json, "fragment_size", row->size - row->function->size);
	if (is_of_source && row->state == RUN_UNKNOWN)
		json_put_text(json, "covered", NULL);
	else
		json_put_bool(json, "covered", has_run(row->state));
	if (row->state == RUN_IN_TESTS)
		json_put_bool(json, "only_in_tests", true);
	if (row->state == RUN_UNKNOWN)
		json_put_bool(json, "unknown", true);
	report_put_source(json, &row->source);
	if (row->function->file)
		json_put_text(json, "static_in", row->function->file);
	json_end_object(json);
}

/* With a @baseline, the rows are its own. */
static void put_list(struct writing *writing, const char *key, const coverage_function_list *list,
		     const struct baseline *baseline)
{
	json_begin_array(&writing->json, key);
	ARRAY_EACH (row, *list)
		put_function(writing, *row, coverage_module_of(writing->coverage, baseline, *row));
	json_end_array(&writing->json);
}

static void put_modules(struct json_writer *json, const struct coverage *coverage)
{
	json_begin_array(json, "modules");
	ARRAY_EACH (module, coverage->modules) {
		json_begin_object(json, NULL);
		json_put_text(json, "module", module->module.path);
		json_put_text(json, "build_id", module->module.build_id);
		put_totals(json, &module->totals);
		json_end_object(json);
	}
	json_end_array(json);
	if (!coverage->unreadable.count)
		return;
	json_begin_array(json, "not_counted");
	ARRAY_EACH (file, coverage->unreadable) {
		json_begin_object(json, NULL);
		json_put_text(json, "module", file->path);
		json_put_text(json, "reason", file->problem);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_changes(struct writing *writing, const struct coverage_changes *changes)
{
	json_begin_object(&writing->json, "baseline");
	put_totals_object(&writing->json, "summary", &changes->before);
	for (size_t kind = 0; kind < CHANGE_KIND_COUNT; kind++)
		put_list(writing, change_keys[kind], &changes->lists[kind],
			 kind == CHANGE_REMOVED ? changes->baseline : NULL);
	if (changes->has_flaky_list)
		put_list(writing, "flaky", &changes->flaky, NULL);
	if (changes->idle_modules.count) {
		json_begin_array(&writing->json, "idle_modules");
		ARRAY_EACH (module, changes->idle_modules)
			json_put_text(&writing->json, NULL,
				      writing->coverage->modules.items[*module].module.path);
		json_end_array(&writing->json);
	}
	json_end_object(&writing->json);
}

static void put_order_fit(struct writing *writing, const struct order_fit *fit)
{
	struct json_writer *json = &writing->json;
	json_begin_object(json, "order");
	put_totals_object(json, "listed", &fit->listed);
	put_list(writing, "ran_but_not_listed", &fit->ran_unlisted, NULL);
	put_list(writing, "listed_but_never_run", &fit->listed_never_run, NULL);
	json_begin_array(json, "missing");
	ARRAY_EACH (name, fit->missing)
		json_put_text(json, NULL, *name);
	json_end_array(json);
	json_end_object(json);
}

static void put_names(struct json_writer *json, const char *key,
		      const struct requirements *requirements, enum requirement_outcome outcome)
{
	json_begin_array(json, key);
	ARRAY_EACH (requirement, requirements->list)
		if (requirement->outcome == outcome)
			json_put_text(json, NULL, requirement->name);
	json_end_array(json);
}

enum of_status report_coverage_json(struct report *report, const struct coverage_report *what,
				    struct of_error *err)
{
	(void)err;
	const struct coverage *coverage = what->coverage;
	struct writing writing = {report, coverage, {.file = report->file}};
	struct json_writer *json = &writing.json;
	json_begin_object(json, NULL);
	json_put_text(json, "format", COVERAGE_FORMAT);
	bool is_of_source = coverage->options.unit == COUNTS_SOURCE_FUNCTIONS;
	json_put_count(json, "version",
		       is_of_source ? COVERAGE_VERSION_OF_SOURCE_UNIT
				    : COVERAGE_VERSION_OF_BINARY_UNIT);
	if (is_of_source)
		json_put_text(json, "unit", "source");
	json_put_bool(json, "complete", coverage->is_complete);
	put_totals_object(json, "summary", &coverage->totals);
	put_modules(json, coverage);
	if (what->changes)
		put_changes(&writing, what->changes);
	if (what->order_fit)
		put_order_fit(&writing, what->order_fit);
	if (what->requirements) {
		json_begin_object(json, "required");
		put_names(json, "never_run", what->requirements, REQUIRED_NEVER_RAN);
		if (coverage->totals.unknown)
			put_names(json, "unknown", what->requirements, REQUIRED_IS_UNKNOWN);
		put_names(json, "missing", what->requirements, REQUIRED_IS_MISSING);
		json_end_object(json);
	}
	if (!what->totals_only) {
		/* This list is for programs, and readable names would double its cost and size. */
		struct report mangled = {.file = report->file};
		writing.report = &mangled;
		json_begin_array(json, "functions");
		ARRAY_EACH (row, coverage->functions)
			put_function(&writing, row, &coverage->modules.items[row->module].module);
		json_end_array(json);
	}
	json_end_object(json);
	return OF_OK;
}
