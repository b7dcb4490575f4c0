/* The installed interface, over the same job that `orderfile generate` runs. */
#include "orderfile/orderfile.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/output.h"
#include "jobs/generate.h"

/* That of the first release, which later ones must go on accepting. */
#define SMALLEST_OPTIONS_SIZE (offsetof(struct of_order_options, context) + sizeof(void *))

struct of_order {
	struct warnings warnings;
	struct binary *binary;
	struct generate_job job;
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
	struct job_context context = {.opening.warnings = &order->warnings,
				      .warnings = &order->warnings};
	if (settings.binary)
		TRY(binary_open(settings.binary, &context.opening, &order->binary, err));
	struct trace_request request = {.paths = traces,
					.path_count = count,
					.binary = order->binary,
					.search.pattern = settings.module,
					.warnings = &order->warnings};
	struct generate_options wanted = {.traces = &request, .algorithm = settings.algorithm};
	TRY(generate_job_run(&order->job, &context, &wanted, err));
	*out = TAKE(order);
	return OF_OK;
}

size_t of_order_count(const struct of_order *order)
{
	return order->job.ordering.functions.count;
}

const char *of_order_name(const struct of_order *order, size_t index)
{
	if (index >= of_order_count(order))
		return NULL;
	return order->job.view.binary->functions.items[order->job.ordering.functions.items[index]]
		.name;
}

enum of_status of_order_write(const struct of_order *order, const char *linker, const char *path,
			      struct of_error *err)
{
	AUTO(output) struct output *output = NULL;
	TRY(output_open(path, &output, err));
	TRY(generate_job_write(&order->job, linker, NULL, output->file, err));
	return output_commit(output, err);
}

void of_order_free(struct of_order *order)
{
	if (!order)
		return;
	generate_job_deinit(&order->job);
	binary_free(order->binary);
	free(order);
}
