#include "report/diff.h"
#include "report/html/data_block.h"
#include "report/html/sections.h"

static void put_shown_name(struct data_block *block, const char *name)
{
	const char *shown = report_name(&block->report, name);
	if (shown == name)
		return;
	json_begin_array(&block->json, NULL);
	json_put_text(&block->json, NULL, name);
	json_put_text(&block->json, NULL, shown);
	json_end_array(&block->json);
}

/* The JSON of a diff has only the linker's names. */
static void put_shown_names(struct data_block *block, const struct diff_result *diff)
{
	json_begin_array(&block->json, "shown_names");
	ARRAY_EACH (item, diff->added)
		put_shown_name(block, item->name);
	ARRAY_EACH (item, diff->removed)
		put_shown_name(block, item->name);
	ARRAY_EACH (pair, diff->renamed) {
		put_shown_name(block, pair->old_name);
		put_shown_name(block, pair->new_name);
	}
	ARRAY_EACH (pair, diff->moved)
		put_shown_name(block, pair->new_name);
	ARRAY_EACH (pair, diff->resized)
		put_shown_name(block, pair->new_name);
	ARRAY_EACH (item, diff->data.added)
		put_shown_name(block, item->name);
	ARRAY_EACH (item, diff->data.removed)
		put_shown_name(block, item->name);
	json_end_array(&block->json);
}

static void put_diff(struct data_block *block, const char *module, const struct diff_result *diff)
{
	json_begin_object(&block->json, NULL);
	json_put_text(&block->json, "module", module);
	report_diff_members(&block->json, diff);
	put_shown_names(block, diff);
	json_end_object(&block->json);
}

enum of_status html_write_diffs(const struct report *page, const struct html_report *what,
				struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "diffs", err));
	json_begin_array(&block.json, NULL);
	ARRAY_EACH (module, what->modules)
		if (module->diff)
			put_diff(&block, module->name, module->diff);
	ARRAY_EACH (module, what->other_diffs)
		put_diff(&block, (*module)->name, (*module)->diff);
	json_end_array(&block.json);
	return data_block_commit(&block, err);
}
