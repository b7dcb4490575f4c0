/*
 * Tells a linker how to lay out read-only data. First comes what has no symbol, and so can be in no
 * order file: merged strings and constants, the compiler's own tables, and the jump tables of the
 * listed functions. Then come the listed objects, and then the rest.
 */
#ifndef ORDER_DATA_WRITE_H
#define ORDER_DATA_WRITE_H

#include "order/data.h"
#include "order/entries.h"
#include "order/write.h"

/* The names of sections. */
struct data_sections {
	struct entries tables, objects;
};

/* Adds `.rodata.NAME`. */
enum of_status data_sections_add(struct entries *sections, const char *name, struct of_error *err);
void data_sections_deinit(struct data_sections *sections);

/* Prints a format's `data_template`. Symbols order the objects if @printer has their form. */
void data_sections_print(const struct data_sections *sections, const char *template,
			 const struct entry_printer *printer);

/*
 * Appends the request's data to an order file. @format is NULL for the portable form. @code has the
 * entries that were written for the functions.
 */
enum of_status data_write(const struct write_request *request, const struct order_format *format,
			  const struct entries *code, const struct entry_printer *printer,
			  struct of_error *err);

#endif
