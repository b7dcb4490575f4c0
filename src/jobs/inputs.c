#include "jobs/inputs.h"

#include "binder/binder.h"
#include "sections/map_evidence.h"

enum of_status open_other_binary(const struct job_context *context, const char *path,
				 struct binary **out, struct of_error *err)
{
	return path ? binder_open_one_of_several(path, context->opening, true, out, err) : OF_OK;
}

enum of_status order_inputs_open(struct order_inputs *inputs, const struct job_context *context,
				 const struct order_files *files,
				 const struct resolve_options *resolving, struct of_error *err)
{
	if (files->order)
		TRY(order_read(files->order, &inputs->order, err));
	if (files->binary)
		TRY(binary_open(files->binary, &context->opening, &inputs->own_binary, err));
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
	link_map_free(inputs->map);
	binary_free(inputs->old_binary);
	binary_free(inputs->own_binary);
	order_free(inputs->order);
}
