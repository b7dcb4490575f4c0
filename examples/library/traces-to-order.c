/*
 * Turns traces into an order file with the installed library.
 *
 *   cc traces-to-order.c $(pkg-config --cflags --libs orderfile) -o traces-to-order
 *   ./traces-to-order app.order start.trace search.trace
 */
#include <stdio.h>

#include <orderfile/orderfile.h>

static void print_warning(void *context, const char *message)
{
	fprintf(context, "warning: %s\n", message);
}

int main(int argc, char **argv)
{
	if (argc < 3) {
		fprintf(stderr, "usage: %s ORDER TRACE...\n", argv[0]);
		return 2;
	}
	struct of_order_options options = {
		.size = sizeof options, .warn = print_warning, .context = stderr};
	struct of_order *order = NULL;
	struct of_error error;
	enum of_status status = of_order_from_traces((const char *const *)argv + 2, argc - 2,
						     &options, &order, &error);
	if (status == OF_OK)
		status = of_order_write(order, NULL, argv[1], &error);
	if (status == OF_OK)
		printf("%zu functions, from %s on\n", of_order_count(order),
		       of_order_name(order, 0));
	else
		fprintf(stderr, "%s\n", error.message);
	of_order_free(order);
	return status == OF_OK ? 0 : 2;
}
