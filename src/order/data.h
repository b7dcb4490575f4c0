/*
 * The data that an order lists, carried to one binary.
 *
 * A data line, `.rodata.NAME`, means every read-only object whose name is NAME apart from suffixes:
 * compilers number statics afresh in each build, so `table.3` may be any `table.N` of the next.
 * A bare symbol, as in a list for lld, means the objects of exactly that name, of any kind.
 */
#ifndef ORDER_DATA_H
#define ORDER_DATA_H

#include "binary/data.h"
#include "order/order.h"

/* One distinct name. */
struct data_entry {
	const char *name;
	uint64_t line;
	struct index_span objects; /* what it adds to `listed`; nothing if it is missing */
	bool is_bare;
};

struct data_family {
	uint32_t first; /* object */
	uint64_t read_only_bytes;
};

struct resolved_data {
	data_object_array objects; /* all of the binary, but only once an entry needs them */
	ARRAY(struct data_entry) entries;
	index_array listed; /* objects, in the order asked for */
	size_t missing;	    /* entries */

	bool has_objects;
	bool *is_listed;	  /* by object */
	struct id_table families; /* by name without suffixes */
	ARRAY(struct data_family) family_list;
	uint32_t *next_member; /* by object; NO_INDEX after the last */
	struct id_table taken; /* the families that data lines have named */
};

/* Each of these adds to @data, which starts zeroed, and which borrows @name and from @binary. */
enum of_status resolved_data_read_objects(struct resolved_data *data, const struct binary *binary,
					  struct of_error *err);
enum of_status resolved_data_add_line(struct resolved_data *data, const struct binary *binary,
				      const char *name, uint64_t line, struct of_error *err);
/* Adds nothing, and clears *@is_data, if no object has the name. */
enum of_status resolved_data_add_symbol(struct resolved_data *data, const struct binary *binary,
					const char *name, uint64_t line, bool *is_data,
					struct of_error *err);
void resolved_data_deinit(struct resolved_data *data);

/* The bytes that a data line for @name would list. The objects must have been read. */
uint64_t resolved_data_family_size(const struct resolved_data *data, const char *name);

#endif
