#include "analysis/coverage/groups.h"
#include "names/symbol.h"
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

/* If the coverage is of the one binary whose layout is shown, the two share a table of functions.
 */
static const struct binary *shared_binary(const struct html_report *what)
{
	const struct coverage *coverage = what->coverage;
	const struct binary *binary = html_view(what->modules.items)->binary;
	bool is_shared = coverage->options.unit == COUNTS_BINARY_FUNCTIONS &&
			 coverage->modules.count == 1 &&
			 coverage->modules.items->module.binary == binary;
	return is_shared ? binary : NULL;
}

static enum of_status write_functions(const struct report *page, const struct coverage *coverage,
				      struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "covered-functions", err));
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

static void put_other_names(struct data_block *block, const struct function *function)
{
	json_begin_array(&block->json, NULL);
	for (uint32_t i = 0; i < function->alias_count; i++) {
		const char *alias = function->aliases[i];
		/* The page has this one as it is shown, which need not be demangled again. */
		if (text_equals(alias, function->name)) {
			if (block->report.demangles && name_is_mangled(alias))
				json_put_text(&block->json, NULL, alias);
			continue;
		}
		const char *shown = report_name(&block->report, alias);
		json_put_text(&block->json, NULL, shown);
		if (shown != alias)
			json_put_text(&block->json, NULL, alias);
	}
	json_end_array(&block->json);
}

/* Aliases and mangled names, in the order of the sources. The page reads them for a search. */
static enum of_status write_other_names(const struct report *page,
					const struct coverage_groups *files, struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "other-names", err));
	json_begin_array(&block.json, NULL);
	ARRAY_EACH (file, files->list)
		for (size_t i = 0; i < file->totals.functions; i++)
			put_other_names(&block, file->functions[i]->function);
	json_end_array(&block.json);
	return data_block_commit(&block, err);
}

/* Five numbers a function, since objects would make a large page several times as slow to open. */
static void put_file(struct json_writer *json, const struct coverage_group *file,
		     const struct html_report *what)
{
	const struct binary *shared = shared_binary(what);
	json_begin_object(json, NULL);
	json_put_text(json, "path", file->path);
	json_begin_array(json, "functions");
	int64_t previous = 0;
	for (size_t i = 0; i < file->totals.functions; i++) {
		const struct coverage_function *row = file->functions[i];
		int64_t index = shared ? row->function - shared->functions.items
				       : row - what->coverage->functions.items;
		json_put_signed(json, NULL, index - previous);
		json_put_signed(json, NULL, (int64_t)(row->size - row->function->size));
		json_put_count(json, NULL, row->source.line);
		json_put_count(json, NULL, row->state);
		json_put_count(json, NULL, row->module);
		previous = index;
	}
	json_end_array(json);
	json_end_object(json);
}

enum of_status html_write_coverage(const struct report *page, const struct html_report *what,
				   struct of_error *err)
{
	TRY(write_summary(page, what, err));
	if (!shared_binary(what))
		TRY(write_functions(page, what->coverage, err));
	SCOPED(coverage_groups) struct coverage_groups files = {0};
	TRY(coverage_groups_make(&files, what->coverage, GROUP_BY_FILE, err));
	TRY(write_other_names(page, &files, err));
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "sources", err));
	json_begin_array(&block.json, NULL);
	ARRAY_EACH (file, files.list)
		put_file(&block.json, file, what);
	json_end_array(&block.json);
	return data_block_commit(&block, err);
}
