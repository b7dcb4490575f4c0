/* What the reports on a product share: the table of modules, as text and as JSON. */
#ifndef REPORT_PRODUCT_TABLE_H
#define REPORT_PRODUCT_TABLE_H

#include "analysis/product.h"
#include "report/report.h"

#define MOST_COLUMNS 10

/* Columns that are counts, which the total adds up. */
struct count_columns {
	const char *titles[MOST_COLUMNS]; /* also the keys of the total in JSON; ends with NULL */
	/* Returns false if @module has no result. */
	bool (*read)(const struct product_module *module, uint64_t *counts);
};

/* @totals has MOST_COLUMNS items. */
void columns_sum(const struct count_columns *columns, const struct product_result *product,
		 uint64_t *totals);
void columns_print_titles(FILE *file, const struct count_columns *columns);
/* Prints a dash in each column if @counts is NULL. */
void columns_print_counts(FILE *file, const struct count_columns *columns, const uint64_t *counts);
/* Adds the sums to the open object. */
void columns_put_totals(struct json_writer *json, const struct count_columns *columns,
			const struct product_result *product);

/* The first column, which fits the name of every module. */
int table_name_width(const struct product_result *product);
void table_print_name(FILE *file, int width, const char *name);
/* A whole table, whose lines end in a word from @verdict and the binary's path. */
void table_print(FILE *file, const struct count_columns *columns,
		 const struct product_result *product,
		 const char *(*verdict)(const struct product_module *module));
/* After an empty line, the message of the module's failure. */
void table_print_problem(FILE *file, const struct product_module *module);

/* Opens the module's object, with `name` and `error`, and with its paths if @with_paths. */
void table_begin_module(struct json_writer *json, const struct product_module *module,
			bool with_paths);
void table_put_without_order(struct json_writer *json, const struct product_result *product);

#endif
