#include "jobs/product/report.h"

#include <stdlib.h>

#include "base/text.h"
#include "order/order_dir.h"
#include "profile/module_pick.h"

struct reporting {
	struct product_report_job *job;
	const struct product_report_options *options;
	struct html_report *page;
	struct of_error first_failure;
};

/* The recorded build has the symbols of its stripped copy. */
static enum of_status open_build(const struct reporting *reporting, const char *path,
				 const struct traced_module *traced, struct report_module *module,
				 const struct binary **out, struct of_error *err)
{
	enum of_status status =
		open_other_binary(&reporting->job->files.context, path, &module->own_binary, err);
	*out = module->own_binary;
	if (status != OF_E_NO_SYMBOLS)
		return status;
	AUTO(binary) struct binary *stripped = NULL;
	TRY(binary_open_layout(path, &stripped, err));
	if (module_is_build(traced->module, stripped))
		TRY(modules_open_recorded(reporting->options->profile, traced->chosen, out, err));
	return *out ? OF_OK : status;
}

/* As in `diff`, an order that only one directory has is compared with an empty one. */
static enum of_status find_files(const struct reporting *reporting, const struct module *module,
				 const char *path, struct module_files *files, struct of_error *err)
{
	const struct product_report_options *options = reporting->options;
	struct product_report_job *job = reporting->job;
	struct arena *arena = &job->traced.arena;
	TRY(product_tree_find_module(options->before, module, &files->before, err));
	if (options->before->title && !files->before)
		return FAIL(err, OF_E_INPUT, "%s: %s has no build of it to compare with",
			    module->path, options->before->title);
	TRY(product_tree_find_module(&job->files.old, module, &files->old_binary, err));
	if (options->order_dir)
		TRY(order_dir_find(options->order_dir, path, arena, &files->order, err));
	if (options->blocks_dir && files->order)
		TRY(block_list_find(options->blocks_dir, options->order_dir, files->order, arena,
				    &files->blocks, err));
	if (!options->old_order_dir || !files->order)
		return OF_OK;
	TRY(order_dir_find(options->old_order_dir, path, arena, &files->old_order, err));
	files->old_order = files->old_order ? files->old_order : NO_ORDER;
	return OF_OK;
}

static const struct check_result *find_check(const struct product_result *checks, const char *order)
{
	ARRAY_EACH (module, checks->modules)
		if (text_equals(module->order, order))
			return module->check;
	return NULL;
}

static enum of_status show_module(const struct reporting *reporting, size_t index, const char *path,
				  struct of_error *err)
{
	const struct product_report_options *options = reporting->options;
	struct product_report_job *job = reporting->job;
	const struct job_context *context = &job->files.context;
	const struct traced_module *traced = &job->traced.list.items[index];
	struct report_module *module = &job->modules.items[index];
	struct html_module shown = {.name = traced->names.items[0]};
	job_announce(context, shown.name);
	module->profile = options->profile;
	module->page_size = options->page_size;

	struct module_choice choice = {.needs_file = true, .modules = traced->chosen};
	TRY(open_build(reporting, path, traced, module, &choice.binary, err));
	TRY(module_profile_init(&module->view, options->profile, &choice, err));
	if (module->view.targets.count == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: has no function that ran in %s; name a build of what was traced",
			    module->view.binary->path, traced->module->path);
	struct module_files files = {0};
	TRY(find_files(reporting, traced->module, path ? path : traced->module->path, &files, err));
	TRY(report_module_open(module, context, &files, NULL, err));
	bool predicts = !options->order_dir ||
			(files.order &&
			 leaves_room_to_predict(find_check(&job->check.result, files.order)));
	TRY(report_module_show(module, context, predicts, &shown, err));
	return ARRAY_PUSH(reporting->page->modules, shown, err);
}

static enum of_status find_and_show(const struct reporting *reporting, size_t index,
				    struct of_error *err)
{
	struct product_tree *tree = &reporting->job->files.new;
	const struct module *module = reporting->job->traced.list.items[index].module;
	const char *path;
	TRY(product_tree_find_module(tree, module, &path, err));
	if (path || !tree->title)
		return show_module(reporting, index, path, err);
	if (reporting->options->skips_others)
		return OF_OK;
	return FAIL(err, OF_E_INPUT,
		    "%s: %s has no build of it; leave it out with --module if it is not shipped",
		    module->path, tree->title);
}

static enum of_status leave_out(struct reporting *reporting, const char *name,
				const struct of_error *cause, struct of_error *err)
{
	if (cause->status == OF_E_NO_MEMORY)
		return FAIL_NO_MEMORY(err);
	if (!reporting->page->left_out.count)
		reporting->first_failure = *cause;
	warnings_add(reporting->job->files.context.warnings, "left out of the layout: %s",
		     cause->message);
	return ARRAY_PUSH(reporting->page->left_out, name, err);
}

static enum of_status show_modules(struct reporting *reporting, struct of_error *err)
{
	const struct traced_modules *traced = &reporting->job->traced;
	struct of_error cause;
	TRY(ARRAY_EXTEND(reporting->job->modules, traced->list.count, err));
	for (size_t i = 0; i < traced->list.count; i++)
		if (find_and_show(reporting, i, &cause) != OF_OK)
			TRY(leave_out(reporting, traced->list.items[i].names.items[0], &cause,
				      err));
	ARRAY_EACH (path, traced->nameless) {
		error_set(&cause, OF_E_NO_SYMBOLS,
			  "%s: the traces have only addresses in it; give its debug file with "
			  "--debug-file, or leave it out with --module",
			  *path);
		TRY(leave_out(reporting, *path, &cause, err));
	}
	if (reporting->page->modules.count)
		return OF_OK;
	if (reporting->page->left_out.count)
		return FAIL(err, reporting->first_failure.status, "%s",
			    reporting->first_failure.message);
	return FAIL(err, OF_E_INPUT,
		    "%s: no file of %s ran, so there is no layout to show; `orderfile coverage` "
		    "needs none",
		    reporting->options->profile->source, reporting->job->files.new.title);
}

/* The files that the traces name, for want of a tree. */
static enum of_status list_recorded(const struct reporting *reporting, text_array *paths,
				    struct of_error *err)
{
	ARRAY_EACH (traced, reporting->job->traced.list) {
		const struct binary *binary;
		enum of_status status =
			modules_open(reporting->options->profile, traced->chosen, &binary, NULL);
		if (status == OF_E_NO_MEMORY)
			return FAIL_NO_MEMORY(err);
		if (status == OF_OK && binary->elf)
			TRY(ARRAY_PUSH(*paths, binary->path, err));
	}
	return OF_OK;
}

static enum of_status check_orders(const struct reporting *reporting,
				   const struct job_context *context, struct of_error *err)
{
	const struct product_report_options *options = reporting->options;
	AUTO_FREE text_array recorded = {0};
	if (!options->paths.count)
		TRY(list_recorded(reporting, &recorded, err));
	const text_array *paths = options->paths.count ? &options->paths : &recorded;
	if (!paths->count)
		return FAIL(err, OF_E_INPUT,
			    "%s: none of its modules can be read; name their directory with -b",
			    options->profile->source);
	struct product_request request = {options->order_dir, paths->items, paths->count,
					  options->old_tree};
	enum of_status status = product_check_job_run(
		&reporting->job->check, context, &request, &options->limits,
		(struct check_directories){.blocks = options->blocks_dir}, err);
	reporting->page->checks = &reporting->job->check.result;
	/* The report is no gate, so a directory with no orders is bad input. */
	return status == OF_E_CHECK ? FAIL(err, OF_E_INPUT, "%s", err ? err->message : "") : status;
}

static bool are_one_order(const struct diff_side *a, const struct diff_side *b)
{
	return text_equals(a->path, b->path) && !text_equals(a->path, NO_ORDER);
}

static bool is_shown(const struct html_report *page, const struct diff_result *diff)
{
	ARRAY_EACH (module, page->modules)
		if (module->diff && (are_one_order(&module->diff->old, &diff->old) ||
				     are_one_order(&module->diff->new, &diff->new)))
			return true;
	return false;
}

/* Those of modules that did not run or have lost their order. They have no figures for pages. */
static enum of_status compare_other_orders(const struct reporting *reporting,
					   const struct job_context *context, struct of_error *err)
{
	const struct product_report_options *options = reporting->options;
	struct product_diff_job *job = &reporting->job->diff;
	struct diff_files directories = {.old_order = options->old_order_dir,
					 .new_order = options->order_dir};
	TRY(product_diff_job_run(job, context, &directories, options->page_size, 100, err));
	ARRAY_EACH (module, job->result.modules) {
		if (!module->diff)
			warnings_add(context->warnings, "not compared: %s", module->problem);
		else if (!is_shown(reporting->page, module->diff))
			TRY(ARRAY_PUSH(reporting->page->other_diffs, module, err));
	}
	return OF_OK;
}

enum of_status product_report_job_run(struct product_report_job *job,
				      const struct job_context *context,
				      const struct product_report_options *options,
				      struct html_report *page, struct of_error *err)
{
	struct reporting reporting = {job, options, .page = page};
	struct product_files *files = &job->files;
	product_files_init(files, context);
	if (options->old_order_dir)
		TRY(order_dir_require(options->old_order_dir, err));
	TRY(product_files_read(files, &files->new, options->paths.items, options->paths.count, NULL,
			       err));
	TRY(product_files_read(files, &files->old, &options->old_tree, 1, NULL, err));
	ARRAY_EACH (file, options->before->elf.debug_files)
		TRY(ARRAY_PUSH(files->debug_files, *file, err));
	TRY(traced_modules_find(&job->traced, options->profile, NULL, err));
	if (options->order_dir)
		TRY(check_orders(&reporting, context, err));
	TRY(show_modules(&reporting, err));
	return options->old_order_dir && options->order_dir
		       ? compare_other_orders(&reporting, context, err)
		       : OF_OK;
}

void product_report_job_deinit(struct product_report_job *job)
{
	product_diff_job_deinit(&job->diff);
	product_check_job_deinit(&job->check);
	ARRAY_EACH (module, job->modules)
		report_module_deinit(module);
	free(job->modules.items);
	traced_modules_deinit(&job->traced);
	product_files_deinit(&job->files);
}
