#include "jobs/inputs.h"

#include "base/text.h"
#include "binder/binder.h"
#include "sections/map_evidence.h"

static enum of_status open_product_binary(const struct job_context *context, const char *path,
					  struct binary **out, struct of_error *err)
{
	AUTO(binary) struct binary *layout = NULL;
	TRY(binary_open_layout(path, &layout, err));
	struct binary_options options = context->opening;
	ARRAY_EACH (file, *context->debug_files)
		if (file->build_id && text_equals(file->build_id, layout->build_id))
			options.debug_file = file->path;
	return binder_open_one_of_several(path, options, false, out, err);
}

enum of_status open_main_binary(const struct job_context *context, const char *path,
				struct binary **out, struct of_error *err)
{
	return context->debug_files ? open_product_binary(context, path, out, err)
				    : binary_open(path, &context->opening, out, err);
}

enum of_status open_other_binary(const struct job_context *context, const char *path,
				 struct binary **out, struct of_error *err)
{
	if (!path)
		return OF_OK;
	return context->debug_files
		       ? open_product_binary(context, path, out, err)
		       : binder_open_one_of_several(path, context->opening, true, out, err);
}

enum of_status order_inputs_open(struct order_inputs *inputs, const struct job_context *context,
				 const struct order_files *files,
				 const struct resolve_options *resolving, struct of_error *err)
{
	if (files->order)
		TRY(order_read(files->order, &inputs->order, err));
	if (files->blocks) {
		TRY(block_list_read(&inputs->own_blocks, files->blocks, err));
		inputs->blocks = &inputs->own_blocks;
	}
	if (files->binary)
		TRY(open_main_binary(context, files->binary, &inputs->own_binary, err));
	inputs->binary = files->binary ? inputs->own_binary : files->open_binary;
	TRY(open_other_binary(context, files->old_binary, &inputs->old_binary, err));
	if (files->map)
		TRY(link_map_read_for(files->map, inputs->binary, &inputs->map, err));
	if (!inputs->order || !inputs->binary)
		return OF_OK;
	struct resolve_options options = resolving ? *resolving : (struct resolve_options){0};
	options.matching.old_binary = inputs->old_binary;
	return order_resolve(inputs->order, inputs->binary, &options, &inputs->resolved, err);
}

void order_inputs_deinit(struct order_inputs *inputs)
{
	resolved_order_deinit(&inputs->resolved);
	block_list_deinit(&inputs->own_blocks);
	link_map_free(inputs->map);
	binary_free(inputs->old_binary);
	binary_free(inputs->own_binary);
	order_free(inputs->order);
}
