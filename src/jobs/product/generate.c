#include "jobs/product/generate.h"

#include <stdlib.h>

#include "profile/module_pick.h"

static bool is_ordinary_code(const struct sections *sections, uint32_t function)
{
	const struct input_section *section = section_of(sections, function);
	return !section->is_toolchain && !sections->is_constructor[function] &&
	       function != sections->entry_point &&
	       (section->kind == SECTION_OWN || section->kind == SECTION_UNNAMED ||
		section->kind == SECTION_SHARED);
}

/*
 * A library that is only loaded runs nothing but its initialisers. They often cannot move, and then
 * an order would gain nothing. Only the file shows which functions those are.
 */
static enum of_status is_worth_an_order(struct profile *profile, const struct generate_job *job,
					bool *answer, struct of_error *err)
{
	const struct module_profile *view = &job->view;
	const struct binary *file = NULL;
	if (view->binary_is_from_traces)
		TRY(modules_open_recorded(profile, view->module_is_chosen, &file, err));
	file = file ? file : view->binary;
	SCOPED(sections) struct sections sections = {0};
	TRY(sections_init(&sections, file, NULL, err));
	*answer = false;
	ARRAY_EACH (index, job->ordering.functions) {
		const struct name_use *use =
			binary_find_name(file, view->binary->functions.items[*index].name);
		for (; use && !*answer; use = binary_next_use(file, use))
			*answer = is_ordinary_code(&sections, use->function);
	}
	return OF_OK;
}

static enum of_status add_order(struct product_generate_job *job, struct generated_module *module,
				const char *linker, struct of_error *err)
{
	const struct warnings *warnings = job->files.context.warnings;
	TRY(is_worth_an_order(&job->source.profile, &module->job, &module->has_order, err));
	if (!module->has_order) {
		warnings_add(warnings,
			     "%s: gets no order, as only start-up code, or code that cannot move, "
			     "ran in it",
			     module->traced->module->path);
		return OF_OK;
	}
	struct write_request request = {module->job.view.binary,
					&module->job.ordering.functions,
					linker,
					.warnings = warnings,
					.data = &module->job.data,
					.parts = &module->job.ordering.parts};
	AUTO_FREE char *text = NULL;
	TRY(order_text(&request, &text, err));
	ARRAY_EACH (name, module->traced->names)
		TRY(new_orders_add(&job->orders, *name, text, err));
	return OF_OK;
}

static enum of_status order_module(struct product_generate_job *job,
				   struct generated_module *module,
				   const struct product_generate_options *options,
				   struct of_error *err)
{
	struct product_files *files = &job->files;
	const struct module *traced = module->traced->module;
	struct generate_options each = options->each;
	each.wants_blocks &= block_runs_exist(&job->source.profile, module->traced->chosen);
	TRY(product_tree_find_module(&files->old, traced, &each.old_binary, err));
	const char *path;
	TRY(product_tree_find_module(&files->new, traced, &path, err));
	if (options->tree && !path) {
		warnings_add(files->context.warnings, "%s: gets no order, as %s has no build of it",
			     traced->path, options->tree);
		return OF_OK;
	}
	TRY(open_other_binary(&files->context, path, &module->binary, err));
	struct module_choice choice = {module->binary, .modules = module->traced->chosen};
	struct of_error cause;
	enum of_status status = generate_job_run_on(&module->job, &files->context, &each,
						    &job->source, choice, &cause);
	if (status != OF_OK)
		return FAIL(err, status, "no order was written, because of %s: %s",
			    module->traced->names.items[0], cause.message);
	TRY(add_order(job, module, options->linker, err));
	ARRAY_EACH (name, module->traced->names)
		if (module->has_order && each.wants_blocks)
			TRY(new_orders_add_blocks(&job->orders, options->blocks_directory, *name,
						  module->job.blocks.text, err));
	return OF_OK;
}

enum of_status product_generate_job_run(struct product_generate_job *job,
					const struct job_context *context,
					const struct product_generate_options *options,
					struct of_error *err)
{
	struct product_files *files = &job->files;
	product_files_init(files, context);
	job->orders.directory = options->directory;
	TRY(product_files_read(files, &files->new, &options->tree, 1, NULL, err));
	TRY(product_files_read(files, &files->old, &options->each.old_binary, 1, NULL, err));
	TRY(generate_source_read(&job->source, &options->each, err));
	if (options->each.wants_blocks && !block_runs_exist(&job->source.profile, NULL))
		return FAIL(err, OF_E_INPUT,
			    "%s: has no basic blocks, which --blocks-output needs; record with "
			    "--blocks",
			    job->source.profile.source);
	TRY(traced_modules_find(&job->traced, &job->source.profile, context->warnings, err));
	ARRAY_EACH (path, job->traced.nameless)
		warnings_add(context->warnings,
			     "%s: gets no order, as the traces have only addresses in it; give its "
			     "debug file with --debug-file",
			     *path);
	TRY(ARRAY_EXTEND(job->modules, job->traced.list.count, err));
	const struct generate_job *last = NULL;
	for (size_t i = 0; i < job->modules.count; i++) {
		struct generated_module *module = &job->modules.items[i];
		module->traced = &job->traced.list.items[i];
		TRY(order_module(job, module, options, err));
		last = module->has_order ? &module->job : last;
	}
	if (!last)
		return FAIL(
			err, OF_E_INPUT,
			"%s: no module gets an order; record a run that does the product's work",
			job->source.profile.source);
	TRY(generate_job_warn_of_lists(last, &job->source, err));
	return new_orders_commit(&job->orders, context->warnings, err);
}

void product_generate_job_deinit(struct product_generate_job *job)
{
	ARRAY_EACH (module, job->modules) {
		generate_job_deinit(&module->job);
		binary_free(module->binary);
	}
	free(job->modules.items);
	new_orders_deinit(&job->orders);
	traced_modules_deinit(&job->traced);
	generate_source_deinit(&job->source);
	product_files_deinit(&job->files);
}
