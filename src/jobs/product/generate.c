#include "jobs/product/generate.h"

#include <stdlib.h>

#include "base/input.h"
#include "profile/module_pick.h"

/*
 * A library that is only loaded runs nothing but the compiler's start-up code. No link could pass
 * the check of such an order, so the check is asked here.
 */
static enum of_status can_be_followed(const struct binary *binary, const char *text, bool *answer,
				      struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	AUTO(order) struct order *order = NULL;
	SCOPED(resolved_order) struct resolved_order resolved = {0};
	SCOPED(check_result) struct check_result result = {0};
	TRY(input_from_memory(binary->path, text, strlen(text), &input, err));
	TRY(order_parse(input, &order, err));
	TRY(order_resolve(order, binary, &(struct resolve_options){0}, &resolved, err));
	TRY(check_order(&resolved, &(struct check_options){.limits = CHECK_DEFAULT_LIMITS}, &result,
			err));
	*answer = result.verdict != CHECK_NOTHING_MATCHES;
	return OF_OK;
}

static enum of_status add_order(struct product_generate_job *job, struct generated_module *module,
				const char *linker, struct of_error *err)
{
	const struct module_profile *view = &module->job.view;
	const struct warnings *warnings = job->files.context.warnings;
	struct write_request request = {view->binary, &module->job.ordering.functions, linker,
					.warnings = warnings};
	AUTO_FREE char *text = NULL;
	TRY(order_text(&request, &text, err));
	const struct binary *file = NULL;
	if (view->binary_is_from_traces)
		TRY(modules_open_recorded(&job->source.profile, view->module_is_chosen, &file,
					  err));
	TRY(can_be_followed(file ? file : view->binary, text, &module->has_order, err));
	if (!module->has_order) {
		warnings_add(warnings,
			     "%s: gets no order, as nothing ran in it that can be ordered",
			     module->traced->module->path);
		return OF_OK;
	}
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
	return add_order(job, module, options->linker, err);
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
