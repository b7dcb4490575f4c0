#include "order/page_model.h"
#include "report/blocks.h"
#include "report/data.h"
#include "report/html/data_block.h"
#include "report/html/sections.h"

/* A replay is as long as its run. Further runs get only their totals. */
#define RUNS_WITH_MAPS 32

static enum of_status write_functions(const struct report *page, const char *name,
				      const struct binary *binary, struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, name, err));
	struct json_writer *json = &block.json;
	json_begin_object(json, NULL);
	json_begin_array(json, "names");
	ARRAY_EACH (function, binary->functions)
		json_put_text(json, NULL, report_name(&block.report, function->name));
	json_end_array(json);
	json_begin_array(json, "sizes");
	ARRAY_EACH (function, binary->functions)
		json_put_count(json, NULL, function->size);
	json_end_array(json);
	json_end_object(json);
	return data_block_commit(&block, err);
}

static enum of_status write_spans(const struct report *page, const char *name,
				  const struct page_grid *grid, struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, name, err));
	struct json_writer *json = &block.json;
	json_begin_object(json, NULL);
	json_begin_array(json, "first_pages");
	for (size_t i = 0; i < grid->binary->functions.count; i++)
		json_put_count(json, NULL, grid->spans[i].first);
	json_end_array(json);
	json_begin_array(json, "further_pages");
	for (size_t i = 0; i < grid->binary->functions.count; i++)
		json_put_count(json, NULL, grid->spans[i].last - grid->spans[i].first);
	json_end_array(json);
	json_end_object(json);
	return data_block_commit(&block, err);
}

static void put_stretches(struct json_writer *json, const struct page_grid *grid)
{
	json_begin_array(json, "stretches");
	for (size_t page = 0; page < grid->addresses.count; page++) {
		const uint64_t *address = &grid->addresses.items[page];
		if (page && *address == address[-1] + grid->page_size)
			continue;
		json_begin_object(json, NULL);
		json_put_count(json, "page", page);
		json_put_address(json, "address", *address);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_floor_steps(struct json_writer *json, const struct page_grid *grid,
			    const first_call_array *calls)
{
	json_begin_array(json, "floor_steps");
	uint64_t bytes = 0, pages = 0;
	for (size_t step = 0; step < calls->count; step++) {
		bytes += layout_size(&grid->binary->functions.items[calls->items[step].id]);
		/* Functions that lie inside others could add up to far more pages than there are.
		 */
		for (; pages < page_floor(bytes, grid->page_size) && pages < grid->addresses.count;
		     pages++)
			json_put_count(json, NULL, step);
	}
	json_end_array(json);
}

/* @calls must be those of the grid's latest replay. */
static void put_replay(struct json_writer *json, const struct page_grid *grid,
		       const first_call_array *calls)
{
	json_begin_object(json, "replay");
	json_begin_array(json, "calls");
	ARRAY_EACH (call, *calls)
		json_put_count(json, NULL, call->id);
	json_end_array(json);
	json_begin_array(json, "pages");
	for (size_t i = 0; i < grid->touched_count; i++)
		json_put_count(json, NULL, grid->touched[i]);
	json_end_array(json);
	json_begin_array(json, "steps");
	for (size_t i = 0; i < grid->touched_count; i++)
		json_put_count(json, NULL, grid->first_touch[grid->touched[i]]);
	json_end_array(json);
	put_floor_steps(json, grid, calls);
	json_end_object(json);
}

static void put_usage(struct json_writer *json, const struct html_module *module,
		      const struct html_layout *shown, struct page_grid *grid)
{
	const struct module_profile *view = shown->view;
	const struct module_profile *leading = html_view(module);
	json_begin_array(json, "runs");
	for (size_t run = 0, maps = 0; run < view->runs.count; run++) {
		const first_call_array *calls = &view->runs.items[run].calls;
		struct page_usage usage = page_grid_replay(grid, calls, NULL);
		json_begin_object(json, NULL);
		json_put_count(json, "pages", usage.pages);
		json_put_count(json, "floor", usage.floor);
		json_put_count(json, "functions", usage.functions);
		json_put_count(json, "bytes", usage.bytes);
		if (shown->pages->runs.count)
			report_block_pages_json(json, &shown->pages->runs.items[run].blocks, NULL);
		if (leading->runs.items[run].calls.count && maps++ < RUNS_WITH_MAPS)
			put_replay(json, grid, calls);
		json_end_object(json);
	}
	json_end_array(json);
}

static enum of_status put_layout(const struct report *page, struct json_writer *json,
				 const struct html_report *what, const struct html_module *module,
				 size_t index, struct of_error *err)
{
	const struct html_layout *shown = &module->layouts[index];
	const struct binary *binary = shown->view->binary;
	bool is_last = index + 1 == module->layout_count,
	     is_other = shown->view != html_view(module);
	char functions[64], spans[64];
	size_t number = module - what->modules.items;
	snprintf(functions, sizeof functions, "functions-%zu%s", number, is_other ? "-before" : "");
	snprintf(spans, sizeof spans, "spans-%zu%s", number, is_last ? "" : "-before");
	SCOPED(page_grid) struct page_grid grid = {0};
	TRY(page_grid_init(&grid, shown->layout, what->page_size, err));
	if (is_last || is_other)
		TRY(write_functions(page, functions, binary, err));
	TRY(write_spans(page, spans, &grid, err));

	json_begin_object(json, NULL);
	json_put_text(json, "binary", binary->path);
	json_put_bool(json, "predicted", shown->is_predicted);
	json_put_count(json, "code_pages", grid.addresses.count);
	json_put_text(json, "functions", functions);
	json_put_text(json, "spans", spans);
	put_stretches(json, &grid);
	put_usage(json, module, shown, &grid);
	report_data_pages_json(json, &shown->pages->data);
	json_end_object(json);
	return OF_OK;
}

static void put_runs(struct json_writer *json, const struct module_profile *view)
{
	json_begin_array(json, "runs");
	ARRAY_EACH (run, view->runs) {
		json_begin_object(json, NULL);
		json_put_text(json, "source", run->header->source);
		json_put_text(json, "label", run->header->label);
		json_put_bool(json, "has_order", run->header->content & RUN_HAS_ORDER);
		json_put_bool(json, "is_complete", run->header->content & RUN_IS_COMPLETE);
		json_end_object(json);
	}
	json_end_array(json);
}

enum of_status html_write_layout(const struct report *page, const struct html_report *what,
				 struct of_error *err)
{
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "layout", err));
	struct json_writer *json = &block.json;
	json_begin_object(json, NULL);
	json_put_count(json, "page_size", what->page_size);
	put_runs(json, html_view(what->modules.items));
	json_begin_array(json, "modules");
	ARRAY_EACH (module, what->modules) {
		json_begin_object(json, NULL);
		json_put_text(json, "name", module->name);
		json_put_text(json, "order", module->order_path);
		json_begin_array(json, "layouts");
		for (size_t i = 0; i < module->layout_count; i++)
			TRY(put_layout(page, json, what, module, i, err));
		json_end_array(json);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
	return data_block_commit(&block, err);
}
