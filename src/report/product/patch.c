#include "report/patch.h"

#include "report/product/product.h"
#include "report/product/table.h"

static bool read_counts(const struct product_module *module, uint64_t *counts)
{
	const struct patch_summary *patch = module->patch;
	if (!patch)
		return false;
	const size_t *names = patch->by_outcome;
	uint64_t row[] = {patch->resolved->entries.count,
			  names[MATCH_EXACT],
			  names[MATCH_REPAIRED],
			  names[MATCH_AMBIGUOUS],
			  names[MATCH_GONE],
			  patch->resolved->functions.count};
	memcpy(counts, row, sizeof row);
	return true;
}

static const struct count_columns columns = {
	{"names", "exact", "repaired", "ambiguous", "gone", "functions"}, read_counts};

static bool is_exact(const struct patch_summary *patch)
{
	return patch->by_outcome[MATCH_EXACT] == patch->resolved->entries.count &&
	       !patch->resolved->data.missing;
}

static const char *verdict(const struct product_module *module)
{
	return is_exact(module->patch) ? "exact" : "changed";
}

void report_product_patch_text(struct report *report, const struct product_result *product)
{
	table_print(report->file, &columns, product, verdict);
	ARRAY_EACH (module, product->modules) {
		table_print_problem(report->file, module);
		if (!module->patch || is_exact(module->patch))
			continue;
		fputs(module->problem ? "" : "\n", report->file);
		report_patch_problems(report, module->patch, SIZE_MAX);
	}
}

void report_product_patch_json(struct report *report, const struct product_result *product)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	json_begin_object(&json, "total");
	columns_put_totals(&json, &columns, product);
	json_end_object(&json);
	json_begin_array(&json, "modules");
	ARRAY_EACH (module, product->modules) {
		table_begin_module(&json, module, true);
		if (module->patch)
			report_patch_members(report, &json, module->patch);
		json_end_object(&json);
	}
	json_end_array(&json);
	table_put_without_order(&json, product);
	json_end_object(&json);
}
