#include "report/product/table.h"

#include <inttypes.h>

enum {
	LEAST_COLUMN_WIDTH = 7,
	WIDEST_NAME = 48,
};

void columns_sum(const struct count_columns *columns, const struct product_result *product,
		 uint64_t *totals)
{
	memset(totals, 0, MOST_COLUMNS * sizeof *totals);
	ARRAY_EACH (module, product->modules) {
		uint64_t counts[MOST_COLUMNS] = {0};
		columns->read(module, counts);
		for (size_t i = 0; i < MOST_COLUMNS; i++)
			totals[i] += counts[i];
	}
}

static int column_width(const char *title)
{
	int length = strlen(title);
	return length > LEAST_COLUMN_WIDTH ? length : LEAST_COLUMN_WIDTH;
}

void columns_print_titles(FILE *file, const struct count_columns *columns)
{
	for (const char *const *title = columns->titles; *title; title++)
		fprintf(file, " %*s", column_width(*title), *title);
}

void columns_print_counts(FILE *file, const struct count_columns *columns, const uint64_t *counts)
{
	for (size_t i = 0; columns->titles[i]; i++) {
		int width = column_width(columns->titles[i]);
		if (counts)
			fprintf(file, " %*" PRIu64, width, counts[i]);
		else
			fprintf(file, " %*s", width, "-");
	}
}

void columns_put_totals(struct json_writer *json, const struct count_columns *columns,
			const struct product_result *product)
{
	uint64_t totals[MOST_COLUMNS];
	columns_sum(columns, product, totals);
	json_put_count(json, "modules", product->modules.count);
	json_put_count(json, "failed", product_count_failures(product));
	for (size_t i = 0; columns->titles[i]; i++)
		json_put_count(json, columns->titles[i], totals[i]);
}

int table_name_width(const struct product_result *product)
{
	size_t width = strlen("module");
	ARRAY_EACH (module, product->modules)
		if (strlen(module->name) > width && strlen(module->name) <= WIDEST_NAME)
			width = strlen(module->name);
	return width;
}

void table_print_name(FILE *file, int width, const char *name)
{
	print_safely(file, name);
	int length = strnlen(name, width);
	fprintf(file, "%*s", width - length + 1, "");
}

void table_print(FILE *file, const struct count_columns *columns,
		 const struct product_result *product,
		 const char *(*verdict)(const struct product_module *module))
{
	int width = table_name_width(product);
	uint64_t counts[MOST_COLUMNS];
	table_print_name(file, width, "module");
	columns_print_titles(file, columns);
	fputs("  result    file\n", file);
	ARRAY_EACH (module, product->modules) {
		table_print_name(file, width, module->name);
		columns_print_counts(file, columns, columns->read(module, counts) ? counts : NULL);
		fprintf(file, "  %-8s  ", module->status == OF_OK ? verdict(module) : "FAILED");
		print_safely(file, module->binary ? module->binary : "none");
		fputc('\n', file);
	}
	columns_sum(columns, product, counts);
	table_print_name(file, width, "total");
	columns_print_counts(file, columns, counts);
	size_t count = product->modules.count, others = product->without_order.count;
	fprintf(file, "  %zu of %zu passed", count - product_count_failures(product), count);
	if (others)
		fprintf(file, "; %zu other file%s no order", others,
			others == 1 ? " has" : "s have");
	fputc('\n', file);
}

void table_print_problem(FILE *file, const struct product_module *module)
{
	if (!module->problem)
		return;
	fputc('\n', file);
	print_safely(file, module->problem);
	fputc('\n', file);
}

void table_begin_module(struct json_writer *json, const struct product_module *module,
			bool with_paths)
{
	json_begin_object(json, NULL);
	json_put_text(json, "name", module->name);
	if (with_paths) {
		json_put_text(json, "binary", module->binary);
		json_put_text(json, "order", module->order);
	}
	json_put_text(json, "error", module->problem);
}

void table_put_without_order(struct json_writer *json, const struct product_result *product)
{
	json_begin_array(json, "without_order");
	ARRAY_EACH (path, product->without_order)
		json_put_text(json, NULL, *path);
	json_end_array(json);
}
