/* Writes the files of an order directory, all or none. Zeroed but for the directory, it is empty.
 */
#ifndef JOBS_PRODUCT_ORDERS_H
#define JOBS_PRODUCT_ORDERS_H

#include "base/id_table.h"
#include "base/output_set.h"
#include "order/write.h"

struct new_orders {
	const char *directory;
	struct output_set set;
	struct id_table names;
};

/* The text of an order file, to be released with free(). */
enum of_status order_text(const struct write_request *request, char **text, struct of_error *err);

enum of_status new_orders_add(struct new_orders *orders, const char *name, const char *text,
			      struct of_error *err);
/* The block list that goes with the order of that @name, in @directory. */
enum of_status new_orders_add_blocks(struct new_orders *orders, const char *directory,
				     const char *name, const char *text, struct of_error *err);
/* Other orders in the directory may be of other recordings, so they stay, with a warning each. */
enum of_status new_orders_commit(struct new_orders *orders, const struct warnings *warnings,
				 struct of_error *err);
void new_orders_deinit(struct new_orders *orders);

#endif
