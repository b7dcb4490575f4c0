#include "analysis/coverage/groups.h"
#include "report/html/data_block.h"
#include "report/html/sections.h"

static enum of_status write_summary(const struct report *page, const struct html_report *what,
				    struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "coverage", err));
	struct coverage_report summary = {
		.coverage = what->coverage, .changes = what->changes, .totals_only = true};
	TRY(report_coverage_json(&block.report, &summary, err));
	return data_block_commit(&block, err);
}

/* The layout's table of functions is of one binary. */
static bool has_own_table(const struct html_report *what)
{
	return what->coverage->options.shipped.count;
}

static enum of_status write_functions(const struct report *page, const struct coverage *coverage,
				      struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "shipped-functions", err));
	struct json_writer *json = &block.json;
	json_begin_object(json, NULL);
	json_begin_array(json, "names");
	ARRAY_EACH (row, coverage->functions)
		json_put_text(json, NULL, report_name(&block.report, row->function->name));
	json_end_array(json);
	json_begin_array(json, "sizes");
	ARRAY_EACH (row, coverage->functions)
		json_put_count(json, NULL, row->function->size);
	json_end_array(json);
	json_end_object(json);
	return data_block_commit(&block, err);
}

/* Four numbers a function, since objects would make a large page several times as slow to open. */
static void put_file(struct json_writer *json, const struct coverage_group *file,
		     const struct html_report *what)
{
	json_begin_object(json, NULL);
	json_put_text(json, "path", file->path);
	json_begin_array(json, "functions");
	int64_t previous = 0;
	for (size_t i = 0; i < file->totals.functions; i++) {
		const struct coverage_function *row = file->functions[i];
		int64_t index = has_own_table(what)
					? row - what->coverage->functions.items
					: row->function - html_binary(what)->functions.items;
		json_put_signed(json, NULL, index - previous);
		json_put_count(json, NULL, row->size - row->function->size);
		json_put_count(json, NULL, row->source.line);
		json_put_count(json, NULL, has_run(row->state));
		previous = index;
	}
	json_end_array(json);
	json_end_object(json);
}

enum of_status html_write_coverage(const struct report *page, const struct html_report *what,
				   struct of_error *err)
{
	TRY(write_summary(page, what, err));
	if (has_own_table(what))
		TRY(write_functions(page, what->coverage, err));
	SCOPED(coverage_groups) struct coverage_groups files = {0};
	TRY(coverage_groups_make(&files, what->coverage, GROUP_BY_FILE, err));
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "sources", err));
	json_begin_array(&block.json, NULL);
	ARRAY_EACH (file, files.list)
		put_file(&block.json, file, what);
	json_end_array(&block.json);
	return data_block_commit(&block, err);
}
