#include "jobs/product/diff.h"

#include <stdlib.h>

#include "order/order_dir.h"

static enum of_status add_modules(struct product_result *result, const char *directory,
				  struct id_table *names, struct of_error *err)
{
	AUTO_FREE text_array orders = {0};
	TRY(order_dir_list(directory, &result->arena, &orders, err));
	ARRAY_EACH (order, orders) {
		struct product_module module = {0};
		uint32_t id;
		TRY(order_dir_name_of(directory, *order, &result->arena, &module.name, err));
		TRY(id_table_add_text(names, module.name, &id, err));
		if (id == result->modules.count)
			TRY(ARRAY_PUSH(result->modules, module, err));
	}
	return OF_OK;
}

static enum of_status find_side(struct product_result *result, const struct product_tree *tree,
				const char *directory, const char *name, const char **order,
				const char **binary, struct of_error *err)
{
	TRY(order_dir_find_name(directory, name, &result->arena, order, err));
	TRY(product_tree_find_ordered(tree, name, binary, err));
	if (*order && tree->title && !*binary)
		return FAIL(err, OF_E_INPUT,
			    "%s: there is no program or library %s in %s; give the "
			    "tree that these orders were made for",
			    *order, name, tree->title);
	*order = *order ? *order : NO_ORDER;
	return OF_OK;
}

static enum of_status compare_module(struct product_diff_job *job, size_t index,
				     const struct diff_files *directories, uint64_t page_size,
				     struct of_error *err)
{
	struct product_module *module = &job->result.modules.items[index];
	struct diff_files files = {0};
	TRY(find_side(&job->result, &job->files.old, directories->old_order, module->name,
		      &files.old_order, &files.old_binary, err));
	TRY(find_side(&job->result, &job->files.new, directories->new_order, module->name,
		      &files.new_order, &files.new_binary, err));
	module->order = files.new_order;
	module->binary = files.new_binary;
	TRY(diff_job_run(&job->jobs.items[index], &job->files.context, &files, page_size, err));
	module->diff = &job->jobs.items[index].result;
	return OF_OK;
}

enum of_status product_diff_job_run(struct product_diff_job *job, const struct job_context *context,
				    const struct diff_files *directories, uint64_t page_size,
				    double max_churn, struct of_error *err)
{
	struct product_files *files = &job->files;
	product_files_init(files, context);
	SCOPED(id_table) struct id_table names = {0};
	TRY(add_modules(&job->result, directories->old_order, &names, err));
	TRY(add_modules(&job->result, directories->new_order, &names, err));
	if (names.count == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s and %s: neither holds a file that ends in " ORDER_SUFFIX
			    "; fill them with `orderfile generate --output-dir`",
			    directories->old_order, directories->new_order);
	product_sort(&job->result);
	TRY(product_files_read(files, &files->old, &directories->old_binary, 1,
			       directories->old_order, err));
	TRY(product_files_read(files, &files->new, &directories->new_binary, 1,
			       directories->new_order, err));
	TRY(ARRAY_EXTEND(job->jobs, names.count, err));
	for (size_t i = 0; i < names.count; i++) {
		struct product_module *module = &job->result.modules.items[i];
		struct of_error cause;
		enum of_status status = compare_module(job, i, directories, page_size, &cause);
		if (status == OF_OK)
			status = diff_check_churn(module->diff, max_churn, &cause);
		TRY(product_note(&job->result, module, status, &cause, err));
	}
	return OF_OK;
}

void product_diff_job_deinit(struct product_diff_job *job)
{
	ARRAY_EACH (each, job->jobs)
		diff_job_deinit(each);
	free(job->jobs.items);
	product_result_deinit(&job->result);
	product_files_deinit(&job->files);
}
