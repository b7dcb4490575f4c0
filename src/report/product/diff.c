#include "report/diff.h"

#include <inttypes.h>

#include "report/product/product.h"
#include "report/product/table.h"

/* With the longest names, this many rows stay under a review comment's 65,536 bytes. */
#define MARKDOWN_MODULES 200

static bool read_counts(const struct product_module *module, uint64_t *counts)
{
	const struct diff_result *diff = module->diff;
	if (!diff)
		return false;
	uint64_t row[] = {diff->common, diff->added.count, diff->removed.count, diff->renamed.count,
			  diff->moved.count};
	memcpy(counts, row, sizeof row);
	return true;
}

static const struct count_columns columns = {{"common", "added", "removed", "renamed", "moved"},
					     read_counts};

static double total_churn(const struct product_result *product)
{
	uint64_t changed = 0, names = 0;
	ARRAY_EACH (module, product->modules) {
		if (!module->diff)
			continue;
		changed += module->diff->added.count + module->diff->removed.count;
		names += diff_names_in_either(module->diff);
	}
	return changed ? 100.0 * changed / names : 0;
}

static bool differs(const struct diff_result *diff)
{
	return diff->added.count || diff->removed.count || diff->renamed.count ||
	       diff->moved.count || diff->resized.count || diff->data.added.count ||
	       diff->data.removed.count;
}

static void print_text(struct report *report, const struct product_result *product)
{
	FILE *file = report->file;
	int width = table_name_width(product);
	uint64_t counts[MOST_COLUMNS];
	table_print_name(file, width, "module");
	columns_print_titles(file, &columns);
	fputs("    churn\n", file);
	ARRAY_EACH (module, product->modules) {
		table_print_name(file, width, module->name);
		columns_print_counts(file, &columns, read_counts(module, counts) ? counts : NULL);
		if (module->diff)
			fprintf(file, " %7.2f%%", module->diff->churn);
		fputs(module->problem ? "  FAILED\n" : "\n", file);
	}
	columns_sum(&columns, product, counts);
	table_print_name(file, width, "total");
	columns_print_counts(file, &columns, counts);
	fprintf(file, " %7.2f%%\n", total_churn(product));
	ARRAY_EACH (module, product->modules) {
		table_print_problem(file, module);
		if (!module->diff || !differs(module->diff))
			continue;
		fputc('\n', file);
		report_diff_text(report, module->diff);
	}
}

static void print_markdown_cells(FILE *file, const uint64_t *counts, double churn)
{
	for (size_t i = 0; columns.titles[i]; i++)
		fprintf(file, " | %" PRIu64, counts[i]);
	fprintf(file, " | %.2f%% |\n", churn);
}

static void print_markdown_data(FILE *file, const struct product_result *product)
{
	size_t added = 0, removed = 0;
	ARRAY_EACH (module, product->modules) {
		added += module->diff ? module->diff->data.added.count : 0;
		removed += module->diff ? module->diff->data.removed.count : 0;
	}
	if (added || removed)
		fprintf(file, "\nData lines: %zu added, %zu removed.\n", added, removed);
}

static void print_markdown(FILE *file, const struct product_result *product)
{
	fputs("| Module | Common | Added | Removed | Renamed | Moved | Churn |\n"
	      "|---|--:|--:|--:|--:|--:|--:|\n",
	      file);
	uint64_t counts[MOST_COLUMNS];
	size_t count = product->modules.count;
	for (size_t i = 0; i < count && i < MARKDOWN_MODULES; i++) {
		const struct product_module *module = &product->modules.items[i];
		fputs("| ", file);
		report_diff_code_span(file, module->name, true);
		fputs(module->problem ? " **failed**" : "", file);
		if (read_counts(module, counts))
			print_markdown_cells(file, counts, module->diff->churn);
		else
			fputs(" |\n", file);
	}
	if (count > MARKDOWN_MODULES)
		fprintf(file, "| and %zu more |\n", count - MARKDOWN_MODULES);
	columns_sum(&columns, product, counts);
	fputs("| Total", file);
	print_markdown_cells(file, counts, total_churn(product));
	print_markdown_data(file, product);
}

void report_product_diff_text(struct report *report, const struct product_result *product,
			      bool is_markdown)
{
	if (is_markdown)
		print_markdown(report->file, product);
	else
		print_text(report, product);
}

void report_product_diff_json(struct report *report, const struct product_result *product)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	json_begin_object(&json, "total");
	columns_put_totals(&json, &columns, product);
	json_put_number(&json, "churn_percent", total_churn(product));
	json_end_object(&json);
	json_begin_array(&json, "modules");
	ARRAY_EACH (module, product->modules) {
		table_begin_module(&json, module, false);
		if (module->diff)
			report_diff_members(&json, module->diff);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_object(&json);
}
