#include "report/pages.h"

#include <inttypes.h>

#include "report/blocks.h"
#include "report/data.h"

enum {
	MAP_COLUMNS = 64
};

struct size_text {
	char text[32];
};

static struct size_text page_size_text(uint64_t bytes)
{
	static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
	size_t unit = 0;
	for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++)
		bytes /= 1024;
	struct size_text size;
	snprintf(size.text, sizeof size.text, "%" PRIu64 " %s", bytes, units[unit]);
	return size;
}

/* @predicted may be NULL. */
static void print_row(FILE *file, uint64_t page_size, const struct page_usage *linked,
		      const struct page_usage *predicted)
{
	fprintf(file, "  %9s %8" PRIu64 " %10" PRIu64 " %6.2fx", page_size_text(page_size).text,
		linked->floor, linked->pages, page_usage_ratio(linked));
	if (predicted)
		fprintf(file, " %10" PRIu64 " %6.2fx", predicted->pages,
			page_usage_ratio(predicted));
	fputc('\n', file);
}

static void print_blocks(FILE *file, const struct run_pages *run, const struct run_pages *predicted,
			 uint64_t other_page_size)
{
	report_block_pages_heading(file, run, predicted);
	for (size_t i = 0; i < STANDARD_PAGE_SIZE_COUNT; i++) {
		fprintf(file, "  %9s", page_size_text(standard_page_sizes[i]).text);
		report_block_pages_row(file, &run->standard_blocks[i],
				       predicted ? &predicted->standard_blocks[i] : NULL);
	}
	if (!other_page_size)
		return;
	fprintf(file, "  %9s", page_size_text(other_page_size).text);
	report_block_pages_row(file, &run->blocks, predicted ? &predicted->blocks : NULL);
}

static void print_run(FILE *file, const struct pages_report *pages, size_t index)
{
	const struct run_pages *run = &pages->linked->runs.items[index];
	const struct run_pages *predicted =
		pages->predicted ? &pages->predicted->runs.items[index] : NULL;
	print_safely(file, run->header->source);
	if (!text_equals(run->header->label, run->header->source)) {
		fputs(" (", file);
		print_safely(file, run->header->label);
		fputc(')', file);
	}
	fprintf(file, "\n  %" PRIu64 " function%s ran, %" PRIu64 " bytes%s\n", run->usage.functions,
		plural(run->usage.functions), run->usage.bytes,
		run->header->content & RUN_IS_COMPLETE ? "" : "; the trace may lack some that did");
	if (run->usage.functions == 0)
		return;
	fprintf(file, "  %9s %8s %18s", "page size", "floor", "pages as linked");
	if (predicted)
		fprintf(file, " %18s", "predicted");
	fputc('\n', file);
	bool is_standard = false;
	for (size_t i = 0; i < STANDARD_PAGE_SIZE_COUNT; i++) {
		print_row(file, standard_page_sizes[i], &run->standard[i],
			  predicted ? &predicted->standard[i] : NULL);
		is_standard |= standard_page_sizes[i] == pages->linked->page_size;
	}
	if (!is_standard)
		print_row(file, pages->linked->page_size, &run->usage,
			  predicted ? &predicted->usage : NULL);
	if (run->blocks.blocks)
		print_blocks(file, run, predicted, is_standard ? 0 : pages->linked->page_size);
}

static char map_cell(const struct pages_result *result, uint32_t cell)
{
	const struct page_map *map = &result->map;
	uint64_t rest = result->code_pages - (uint64_t)cell * map->pages_per_cell;
	uint64_t pages = rest < map->pages_per_cell ? rest : map->pages_per_cell;
	uint64_t touched = map->touched[cell];
	return touched == 0 ? '.' : touched == pages ? '#' : 2 * touched < pages ? ':' : '+';
}

static void print_map(FILE *file, const struct pages_result *result, const char *title,
		      const char *path)
{
	const struct page_map *map = &result->map;
	uint64_t touched = 0;
	for (uint32_t cell = 0; cell < map->cell_count; cell++)
		touched += map->touched[cell];
	fprintf(file, "\n%s ", title);
	print_safely(file, path);
	fprintf(file, ": %" PRIu64 " of %" PRIu64 " code page%s of %s touched", touched,
		result->code_pages, plural(result->code_pages),
		page_size_text(result->page_size).text);
	if (result->runs.count > 1)
		fprintf(file, " by any run; a run takes %.2fx its floor on average",
			pages_mean_ratio(result));
	for (uint32_t cell = 0; cell < map->cell_count; cell++)
		fprintf(file, "%s%c", cell % MAP_COLUMNS ? "" : "\n  ", map_cell(result, cell));
	if (map->pages_per_cell == 1)
		fputs("\n  A mark is a page: # touched, . not touched\n", file);
	else
		fprintf(file,
			"\n  A mark is %" PRIu32
			" pages: # all touched, + half or more, : some, . none\n",
			map->pages_per_cell);
}

void report_pages_text(struct report *report, const struct pages_report *pages)
{
	for (size_t i = 0; i < pages->linked->runs.count; i++) {
		if (i)
			fputc('\n', report->file);
		print_run(report->file, pages, i);
	}
	report_data_pages_text(report->file, NULL, &pages->linked->data);
	print_map(report->file, pages->linked, "As linked in", pages->linked->binary->path);
	if (!pages->predicted)
		return;
	print_map(report->file, pages->predicted, "Predicted for", pages->order_path);
	if (pages->assumes_function_sections)
		fputs("  This assumes -ffunction-sections throughout; --map FILE allows for other "
		      "code.\n",
		      report->file);
}

/* @linked is NULL unless @usage is a prediction. */
static void put_usage(struct json_writer *json, const struct page_usage *usage,
		      const struct page_usage *linked)
{
	json_put_count(json, "pages", usage->pages);
	json_put_count(json, "floor", usage->floor);
	/* A sum over modules has no area, as that depends on how their calls interleave. */
	if (usage->area || !usage->pages) {
		json_put_count(json, "area", usage->area);
		json_put_count(json, "floor_area", usage->floor_area);
	}
	if (linked)
		json_put_count(json, "linked_pages", linked->pages);
}

static void put_run(struct json_writer *json, const struct run_pages *run,
		    const struct run_pages *linked)
{
	json_begin_object(json, NULL);
	json_put_text(json, "trace", run->header->source);
	json_put_text(json, "label", run->header->label);
	json_put_count(json, "functions", run->usage.functions);
	json_put_count(json, "bytes", run->usage.bytes);
	put_usage(json, &run->usage, linked ? &linked->usage : NULL);
	report_block_pages_json(json, &run->blocks, linked ? &linked->blocks : NULL);
	json_begin_array(json, "page_sizes");
	for (size_t i = 0; i < STANDARD_PAGE_SIZE_COUNT; i++) {
		json_begin_object(json, NULL);
		json_put_count(json, "page_size", standard_page_sizes[i]);
		put_usage(json, &run->standard[i], linked ? &linked->standard[i] : NULL);
		report_block_pages_json(json, &run->standard_blocks[i],
					linked ? &linked->standard_blocks[i] : NULL);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

void report_pages_members(struct json_writer *json, const struct pages_result *linked,
			  const struct pages_result *predicted)
{
	const struct pages_result *result = predicted ? predicted : linked;
	json_put_count(json, "page_size", result->page_size);
	json_put_count(json, "code_pages", result->code_pages);
	json_begin_array(json, "traces");
	for (size_t i = 0; i < result->runs.count; i++)
		put_run(json, &result->runs.items[i], predicted ? &linked->runs.items[i] : NULL);
	json_end_array(json);
	report_data_pages_json(json, &linked->data);
}

void report_pages_json(struct report *report, const struct pages_report *pages)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	json_put_text(&json, "binary", pages->linked->binary->path);
	json_put_text(&json, "order", pages->order_path);
	if (pages->predicted)
		json_put_count(&json, "immovable", pages->immovable);
	report_pages_members(&json, pages->linked, pages->predicted);
	json_end_object(&json);
}
