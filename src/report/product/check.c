#include "report/check.h"

#include "report/data.h"
#include "report/product/product.h"
#include "report/product/table.h"

static bool read_counts(const struct product_module *module, uint64_t *counts)
{
	const struct check_result *check = module->check;
	if (!check)
		return false;
	uint64_t row[] = {check->listed,  check->placed,    check->misplaced,
			  check->missing, check->immovable, check->repaired};
	memcpy(counts, row, sizeof row);
	return true;
}

static const struct count_columns columns = {
	{"listed", "placed", "misplaced", "missing", "immovable", "repaired"}, read_counts};

static const char *verdict(const struct product_module *module)
{
	return module->check->is_unproven  ? "unproven"
	       : module->check->split.list ? "follows, split"
					   : "follows";
}

/* The table counts only functions. */
static void print_data(FILE *file, const struct product_result *product)
{
	struct data_check total = {0};
	ARRAY_EACH (module, product->modules) {
		if (!module->check)
			continue;
		total.listed += module->check->data.listed;
		for (enum data_state state = 0; state < DATA_STATE_COUNT; state++)
			total.counts[state] += module->check->data.counts[state];
	}
	report_data_check_summary(file, &total);
}

void report_product_check_text(struct report *report, const struct product_result *product,
			       size_t most_names)
{
	table_print(report->file, &columns, product, verdict);
	print_data(report->file, product);
	ARRAY_EACH (module, product->modules) {
		const struct check_result *check = module->check;
		/* The report of a misplaced function says all that its failure's message does. */
		bool has_message =
			module->problem && (!check || check->verdict != CHECK_NOT_ORDERED);
		if (has_message)
			table_print_problem(report->file, module);
		/* Every program has start-up code that cannot move, which only --all lists. */
		if (!check ||
		    !(module->problem || check->misplaced || check->missing ||
		      check->data.counts[DATA_MISPLACED] || check->data.counts[DATA_MISSING] ||
		      check->is_unproven || most_names == SIZE_MAX))
			continue;
		fputs(has_message ? "" : "\n", report->file);
		report_check_text(report, check, most_names);
	}
}

void report_product_check_json(struct report *report, const struct product_result *product)
{
	bool is_proven = true;
	ARRAY_EACH (module, product->modules)
		is_proven &=
			module->check ? !module->check->is_unproven : module->status == OF_E_CHECK;
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	json_put_bool(&json, "passed", product_count_failures(product) == 0);
	json_put_bool(&json, "proven", is_proven);
	json_begin_object(&json, "total");
	columns_put_totals(&json, &columns, product);
	json_end_object(&json);
	json_begin_array(&json, "modules");
	ARRAY_EACH (module, product->modules) {
		table_begin_module(&json, module, true);
		if (module->check)
			report_check_members(report, &json, module->check);
		else
			json_put_bool(&json, "passed", false);
		json_end_object(&json);
	}
	json_end_array(&json);
	table_put_without_order(&json, product);
	json_end_object(&json);
}
