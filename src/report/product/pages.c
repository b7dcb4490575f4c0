#include "report/pages.h"

#include <inttypes.h>

#include "report/data.h"
#include "report/product/product.h"
#include "report/product/table.h"

/* Over all runs, those in which the module did not run too, so that the lines add up. */
struct means {
	double functions, floor, pages;
	int decimals;
};

/* By blocks, `functions` counts those, and `floor` is the limit. */
static struct means means_of(const struct pages_result *result, bool by_blocks)
{
	double runs = result->runs.count;
	struct means means = {.decimals = runs > 1};
	ARRAY_EACH (run, result->runs) {
		means.functions += (by_blocks ? run->blocks.blocks : run->usage.functions) / runs;
		means.floor += (by_blocks ? run->blocks.limit : run->usage.floor) / runs;
		means.pages += (by_blocks ? run->blocks.pages : run->usage.pages) / runs;
	}
	return means;
}

static void print_pages(FILE *file, struct means means)
{
	fprintf(file, " %10.*f %6.2fx", means.decimals, means.pages,
		means.floor > 0 ? means.pages / means.floor : 1);
}

/* @predicted may be NULL. */
static void print_figures(FILE *file, const struct pages_result *linked,
			  const struct pages_result *predicted, bool by_blocks)
{
	struct means means = means_of(linked, by_blocks);
	fprintf(file, " %9.*f %8.*f", means.decimals, means.functions, means.decimals, means.floor);
	print_pages(file, means);
	if (!predicted)
		return;
	means.pages = means_of(predicted, by_blocks).pages;
	print_pages(file, means);
}

static void print_worst_run(FILE *file, const struct pages_result *total, const char *which)
{
	const struct run_pages *worst = pages_worst_run(total);
	if (!worst)
		return;
	fprintf(file, "The worst run %s is in ", which);
	print_safely(file, worst->header->source);
	fprintf(file, ": %" PRIu64 " page%s, %.2fx its floor.\n", worst->usage.pages,
		plural(worst->usage.pages), page_usage_ratio(&worst->usage));
}

static void print_notes(FILE *file, const struct product_result *product)
{
	size_t runs = product->linked.runs.count;
	fprintf(file, "\nA page is %" PRIu64 " bytes.", product->linked.page_size);
	if (runs > 1) {
		fprintf(file, " Each figure is the mean of %zu runs.\n", runs);
		print_worst_run(file, &product->linked, "as linked");
		if (product->has_prediction)
			print_worst_run(file, &product->predicted, "as predicted");
	} else {
		fputc('\n', file);
	}
	bool is_complete = true;
	ARRAY_EACH (run, product->linked.runs)
		is_complete &= (run->header->content & RUN_IS_COMPLETE) != 0;
	if (!is_complete)
		fputs("The traces may lack some functions that ran.\n", file);
	if (product->has_prediction)
		fputs("The prediction assumes -ffunction-sections throughout.\n", file);
}

static void print_table(FILE *file, const struct product_result *product, bool by_blocks)
{
	int width = table_name_width(product);
	table_print_name(file, width, "module");
	fprintf(file, " %9s %8s %18s", by_blocks ? "blocks" : "functions",
		by_blocks ? "limit" : "floor", "pages as linked");
	if (product->has_prediction)
		fprintf(file, " %18s", "predicted");
	fputc('\n', file);
	ARRAY_EACH (module, product->modules) {
		table_print_name(file, width, module->name);
		if (module->linked)
			print_figures(file, module->linked, module->predicted, by_blocks);
		else
			fputs(" not counted", file);
		if (module->linked && product->has_prediction && !module->predicted)
			fprintf(file, " %18s", "no order");
		fputc('\n', file);
	}
	table_print_name(file, width, "total");
	print_figures(file, &product->linked, product->has_prediction ? &product->predicted : NULL,
		      by_blocks);
	fputc('\n', file);
}

void report_product_pages_text(struct report *report, const struct product_result *product)
{
	print_table(report->file, product, false);
	if (means_of(&product->linked, true).functions > 0) {
		fputs("\nBy basic blocks; a function whose blocks were not recorded counts "
		      "whole:\n",
		      report->file);
		print_table(report->file, product, true);
	}
	ARRAY_EACH (module, product->modules)
		if (module->linked)
			report_data_pages_text(report->file, module->name, &module->linked->data);
	print_notes(report->file, product);
}

void report_product_pages_json(struct report *report, const struct product_result *product)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	json_begin_object(&json, "total");
	json_put_count(&json, "modules", product->modules.count);
	json_put_count(&json, "failed", product_count_failures(product));
	report_pages_members(&json, &product->linked,
			     product->has_prediction ? &product->predicted : NULL);
	json_end_object(&json);
	json_begin_array(&json, "modules");
	ARRAY_EACH (module, product->modules) {
		table_begin_module(&json, module, true);
		if (module->linked)
			report_pages_members(&json, module->linked, module->predicted);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_object(&json);
}
