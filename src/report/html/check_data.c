#include "report/check.h"
#include "report/html/data_block.h"
#include "report/html/sections.h"
#include "report/product/table.h"

enum of_status html_write_checks(const struct report *page, const struct product_result *checks,
				 struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "checks", err));
	struct json_writer *json = &block.json;
	json_begin_array(json, NULL);
	ARRAY_EACH (module, checks->modules) {
		const struct check_result *check = module->check;
		table_begin_module(json, module, true);
		if (check) {
			json_put_text(json, "to_prove",
				      check->is_unproven ? check_how_to_prove(check) : NULL);
			json_begin_object(json, "result");
			report_check_members(&block.report, json, check);
			json_end_object(json);
		}
		json_end_object(json);
	}
	json_end_array(json);
	return data_block_commit(&block, err);
}
