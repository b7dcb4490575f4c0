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
static enum of_status write_shown_names(const struct report *page, const struct diff_result *diff,
					struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "diff-names", err));
	json_begin_array(&block.json, NULL);
	ARRAY_EACH (item, diff->added)
		put_shown_name(&block, item->name);
	ARRAY_EACH (item, diff->removed)
		put_shown_name(&block, item->name);
	ARRAY_EACH (pair, diff->renamed) {
		put_shown_name(&block, pair->old_name);
		put_shown_name(&block, pair->new_name);
	}
	ARRAY_EACH (pair, diff->moved)
		put_shown_name(&block, pair->new_name);
	ARRAY_EACH (pair, diff->resized)
		put_shown_name(&block, pair->new_name);
	json_end_array(&block.json);
	return data_block_commit(&block, err);
}

enum of_status html_write_diff(const struct report *page, const struct diff_result *diff,
			       struct of_error *err)
{
	TRY(write_shown_names(page, diff, err));
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "diff", err));
	report_diff_json(&block.report, diff);
	return data_block_commit(&block, err);
}
