/* The installed interface, over the same modules that `orderfile generate` uses. */
#include "orderfile/orderfile.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/output.h"
#include "linker/spelling.h"
#include "order/ordering.h"

/* That of the first release, which later ones must go on accepting. */
#define SMALLEST_OPTIONS_SIZE (offsetof(struct of_order_options, context) + sizeof(void *))

struct of_order {
	struct warnings warnings;
	struct binary *binary;
	struct profile profile;
	struct module_profile view;
	struct ordering ordering;
};

DEFINE_AUTO(of_order)

const char *of_version(void)
{
	return ORDERFILE_VERSION;
}

static enum of_status copy_options(const struct of_order_options *given,
				   struct of_order_options *options, struct of_error *err)
{
	if (given->size < SMALLEST_OPTIONS_SIZE)
		return FAIL(err, OF_E_USAGE, "set of_order_options.size to the size of the struct");
	for (size_t i = sizeof *options; i < given->size; i++)
		if (((const char *)given)[i])
			return FAIL(
				err, OF_E_USAGE,
				"of_order_options has a member that liborderfile %s lacks; use a "
				"newer library",
				of_version());
	memcpy(options, given, MIN(given->size, sizeof *options));
	return OF_OK;
}

static enum of_status compute(struct of_order *order, const struct trace_request *request,
			      const char *algorithm, struct of_error *err)
{
	bool needs_edges = ordering_needs_edges(algorithm);
	SCOPED(call_edges) struct call_edges calls;
	call_edges_init(&calls);
	TRY(profile_read(&order->profile, request, needs_edges ? &calls.sink : NULL, err));
	TRY(module_profile_init(&order->view, &order->profile, request, &(struct module_choice){0},
				err));
	AUTO_FREE function_edge_array edges = {0};
	if (needs_edges)
		TRY(function_edges_find(&order->view, &calls, &edges, err));
	struct ordering_options options = {.algorithm = algorithm, .edges = &edges};
	return ordering_compute(&order->view, &options, &order->ordering, err);
}

enum of_status of_order_from_traces(const char *const *traces, size_t count,
				    const struct of_order_options *options, struct of_order **out,
				    struct of_error *err)
{
	struct of_order_options settings = {0};
	if (options)
		TRY(copy_options(options, &settings, err));
	if (count == 0)
		return FAIL(err, OF_E_USAGE, "an order needs at least one trace");
	AUTO(of_order) struct of_order *order = NULL;
	TRY(ALLOCATE(order, 1, err));
	order->warnings = (struct warnings){settings.warn, settings.context};
	if (settings.binary)
		TRY(binary_open(settings.binary,
				&(struct binary_options){.warnings = &order->warnings},
				&order->binary, err));
	struct trace_request request = {.paths = traces,
					.path_count = count,
					.binary = order->binary,
					.module_pattern = settings.module,
					.warnings = &order->warnings};
	TRY(compute(order, &request, settings.algorithm, err));
	*out = TAKE(order);
	return OF_OK;
}

size_t of_order_count(const struct of_order *order)
{
	return order->ordering.functions.count;
}

const char *of_order_name(const struct of_order *order, size_t index)
{
	if (index >= of_order_count(order))
		return NULL;
	return order->view.binary->functions.items[order->ordering.functions.items[index]].name;
}

enum of_status of_order_write(const struct of_order *order, const char *linker, const char *path,
			      struct of_error *err)
{
	AUTO(output) struct output *output = NULL;
	TRY(output_open(path, &output, err));
	struct spelling_request request = {.binary = order->view.binary,
					   .functions = &order->ordering.functions,
					   .linker = linker,
					   .warnings = &order->warnings};
	TRY(order_write(&request, output->file, err));
	return output_commit(output, err);
}

void of_order_free(struct of_order *order)
{
	if (!order)
		return;
	ordering_deinit(&order->ordering);
	module_profile_deinit(&order->view);
	profile_deinit(&order->profile);
	binary_free(order->binary);
	free(order);
}
