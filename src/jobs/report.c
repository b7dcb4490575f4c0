#include "jobs/report.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "binary/elf_file.h"
#include "profile/module_pick.h"

/* Traces that give no profile still give the rest. */
static enum of_status make_profile(struct report_job *job, struct of_error *err)
{
	const struct warnings *warnings = &job->notes.warnings;
	struct of_error cause;
	if (!job->costs.runs.used)
		return OF_OK;
	if (run_tally_check(&job->costs.runs, NEED_COSTS, warnings, &cause) != OF_OK) {
		warnings_add(warnings, "the report has no profile: %s", cause.message);
		return OF_OK;
	}
	const struct catalog *catalog = &job->coverage.profile.catalog;
	AUTO_FREE bool *is_shown = NULL;
	TRY(ALLOCATE(is_shown, catalog->modules.count, err));
	ARRAY_EACH (module, job->page.modules)
		for (size_t i = 0; i < catalog->modules.count; i++)
			is_shown[i] |= html_view(module)->module_is_chosen[i];
	TRY(flat_profile_init(&job->flat, &job->costs, catalog, is_shown, false, err));
	job->page.profile = job->flat.rows.count ? &job->flat : NULL;
	return OF_OK;
}

/* Of the shipped files, the one in which the most functions ran; or NULL. */
static const struct coverage_module *busiest_module(const struct coverage *coverage)
{
	const struct coverage_module *busiest = NULL;
	uint64_t most = 0;
	ARRAY_EACH (module, coverage->modules) {
		uint64_t ran = module->totals.covered - module->totals.only_in_tests;
		if (module->recorded && ran > most) {
			busiest = module;
			most = ran;
		}
	}
	return busiest;
}

static enum of_status cover(struct report_job *job, const struct job_context *context,
			    const struct report_options *options, text_array shipped,
			    struct of_error *err)
{
	const char *baseline = options->baseline;
	struct coverage_wishes wishes = {.unit = options->unit,
					 .shipped = shipped,
					 .baselines = {&baseline, baseline != NULL, 1},
					 .reads_sources = true};
	TRY(coverage_job_run(&job->coverage, context, &wishes, err));
	job->page.coverage = job->coverage.result.coverage;
	job->page.changes = job->coverage.result.changes;
	return OF_OK;
}

/* The coverage is of the one binary too, unless it is of the shipped files. */
static enum of_status pick_and_cover(struct report_job *job, const struct job_context *context,
				     const struct report_options *options, struct of_error *err)
{
	struct coverage_job *coverage = &job->coverage;
	struct module_profile *view = &job->module.view;
	struct module_choice choice = {.needs_file = true};
	if (!options->shipped.count) {
		TRY(module_profile_init(view, &coverage->profile, &choice, err));
		coverage->traces.binary = view->binary;
		return cover(job, context, options, options->shipped, err);
	}
	TRY(cover(job, context, options, options->shipped, err));
	const struct coverage_module *busiest = busiest_module(&coverage->coverage);
	if (busiest && !options->traces->binary && !options->traces->search.pattern)
		choice = (struct module_choice){.binary = busiest->module.binary,
						.modules = busiest->recorded};
	return module_profile_init(view, &coverage->profile, &choice, err);
}

static enum of_status show_check(struct report_job *job, struct of_error *err)
{
	const struct check_job *check = &job->module.check;
	const char *binary = check->inputs.binary->path;
	struct product_module module = {path_file_name(binary), check->inputs.order->path, binary,
					.check = &check->result};
	struct of_error cause;
	TRY(product_note(&job->checks, &module, check_status_of(&check->result, &cause), &cause,
			 err));
	job->page.checks = &job->checks;
	return ARRAY_PUSH(job->checks.modules, module, err);
}

static enum of_status show_binary(struct report_job *job, const struct job_context *context,
				  const struct report_options *options, struct of_error *err)
{
	struct report_module *module = &job->module;
	module->profile = &job->coverage.profile;
	module->page_size = options->page_size;
	TRY(pick_and_cover(job, context, options, err));
	job_announce(context, "laying out pages");
	TRY(report_module_open(module, context, &options->files, &options->limits, err));
	if (options->files.order)
		TRY(show_check(job, err));
	job->page.subject = module->view.binary->path;
	struct html_module shown = {.name = path_file_name(job->page.subject)};
	bool predicts = leaves_room_to_predict(options->files.order ? &module->check.result : NULL);
	TRY(report_module_show(module, context, predicts, &shown, err));
	return ARRAY_PUSH(job->page.modules, shown, err);
}

static enum of_status show_product(struct report_job *job, const struct job_context *context,
				   const struct report_options *options, struct of_error *err)
{
	const char **tree = &job->page.subject;
	*tree = options->tree;
	job->page.is_product = true;
	text_array paths = *tree ? (text_array){tree, 1, 1} : options->shipped;
	TRY(cover(job, context, options, options->shipped.count ? options->shipped : paths, err));
	struct product_report_options wanted = {.profile = &job->coverage.profile,
						.paths = paths,
						.skips_others = options->shipped.count > 0,
						.before = &job->before.new,
						.order_dir = options->order_dir,
						.blocks_dir = options->files.blocks,
						.old_order_dir = options->files.old_order,
						.old_tree = options->files.old_binary,
						.limits = options->limits,
						.page_size = options->page_size};
	if (paths.count == 1)
		job->page.subject = paths.items[0];
	return product_report_job_run(&job->product, context, &wanted, &job->page, err);
}

static bool is_about_a_product(const struct report_job *job, const struct report_options *options)
{
	const struct module_files *files = &options->files;
	if (options->tree || options->order_dir ||
	    (files->before && path_is_directory(files->before)))
		return true;
	if (options->traces->binary || files->order || files->map || files->before)
		return false;
	return modules_are_several(&job->coverage.profile);
}

static bool covers_build(const struct coverage *coverage, const char *build_id)
{
	ARRAY_EACH (module, coverage->modules)
		if (text_equals(module->module.binary->build_id, build_id))
			return true;
	return false;
}

/* With a prediction, the build that is shown is the measurement's first. */
static void show_measurement(struct report_job *job)
{
	const struct saved_measurement *measurement = job->page.measurement = &job->measurement;
	const char *const *ids = measurement->build_ids;
	bool is_predicted = false;
	ARRAY_EACH (module, job->page.modules)
		is_predicted |= module->layouts[module->layout_count - 1].is_predicted;
	if (!ids[AFTER] || covers_build(job->page.coverage, ids[AFTER]) ||
	    (is_predicted && ids[BEFORE] && covers_build(job->page.coverage, ids[BEFORE])))
		return;
	job->page.measures_other_build = true;
	warnings_add(&job->notes.warnings,
		     "%s: measures %s, whose build id is not that of any file in the report",
		     measurement->path, measurement->builds[AFTER]);
}

/* The traces may be of the build from before, which then knows their addresses. */
static enum of_status find_before(struct report_job *job, const struct job_context *context,
				  const char *path, struct of_error *err)
{
	product_files_init(&job->before, context);
	if (!path || !(path_is_directory(path) || elf_file_is_at(path)))
		return OF_OK;
	return product_files_read(&job->before, &job->before.new, &path, 1, NULL, err);
}

enum of_status report_job_run(struct report_job *job, const struct job_context *context,
			      const struct report_options *options, struct of_error *err)
{
	notes_init(&job->notes, context->warnings);
	struct job_context noting = *context;
	struct trace_request traces = *options->traces;
	noting.warnings = noting.opening.warnings = traces.warnings = &job->notes.warnings;
	job->page =
		(struct html_report){.page_size = options->page_size, .notes = &job->notes.list};
	if (options->measurement)
		TRY(saved_measurement_read(&job->measurement, options->measurement, err));
	TRY(find_before(job, &noting, options->files.before, err));
	traces.search.other_builds = &job->before.new.elf.files;
	flat_costs_init(&job->costs);
	TRY(coverage_job_read(&job->coverage, &traces, &job->costs.sink, err));
	TRY(is_about_a_product(job, options) ? show_product(job, &noting, options, err)
					     : show_binary(job, &noting, options, err));
	TRY(make_profile(job, err));
	if (options->measurement)
		show_measurement(job);
	return job->notes.lost_one ? FAIL_NO_MEMORY(err) : OF_OK;
}

void report_job_deinit(struct report_job *job)
{
	free(job->page.modules.items);
	free(job->page.left_out.items);
	free(job->page.other_diffs.items);
	product_report_job_deinit(&job->product);
	product_result_deinit(&job->checks);
	report_module_deinit(&job->module);
	flat_profile_deinit(&job->flat);
	flat_costs_deinit(&job->costs);
	coverage_job_deinit(&job->coverage);
	product_files_deinit(&job->before);
	saved_measurement_deinit(&job->measurement);
	notes_deinit(&job->notes);
}
