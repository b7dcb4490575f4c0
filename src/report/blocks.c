#include "report/blocks.h"

#include <inttypes.h>

void report_split_summary(struct report *report, const struct split_check *check)
{
	if (!check->list)
		return;
	fprintf(report->file, "  %zu of %zu function%s as ", check->state_counts[SPLIT_DONE],
		check->listed, check->listed == 1 ? " is" : "s are");
	print_safely(report->file, check->list->path);
	fprintf(report->file,
		" says: %zu split, with %" PRIu64 " bytes kept and %" PRIu64 " moved away\n",
		check->split, check->hot_bytes, check->cold_bytes);
}

void report_split_problems(struct report *report, const struct split_check *check,
			   size_t most_names)
{
	for (enum split_state state = 0; state < SPLIT_DONE; state++) {
		size_t count = check->state_counts[state], shown = 0;
		if (!count)
			continue;
		fprintf(report->file, "  %zu of the block list: %s\n", count,
			split_descriptions[state].cause);
		ARRAY_EACH (problem, check->problems) {
			if (problem->state != state || shown == most_names)
				continue;
			fputs("    ", report->file);
			report_print_name(report, problem->entry->names.items[0]);
			fprintf(report->file, "  (line %" PRIu64 ")\n", problem->entry->line);
			shown++;
		}
		if (shown < count)
			fprintf(report->file, "    and %zu more, which --all lists\n",
				count - shown);
		fprintf(report->file, "    -> %s\n", split_descriptions[state].way_out);
	}
}

void report_split_json(struct json_writer *json, const struct split_check *check)
{
	if (!check->list)
		return;
	json_begin_object(json, "blocks");
	json_put_text(json, "list", check->list->path);
	json_put_bool(json, "passed", check->problems.count == 0);
	json_put_count(json, "listed", check->listed);
	json_put_count(json, "split", check->split);
	json_put_count(json, "hot_bytes", check->hot_bytes);
	json_put_count(json, "cold_bytes", check->cold_bytes);
	json_begin_array(json, "problems");
	ARRAY_EACH (problem, check->problems) {
		const struct split_description *description = &split_descriptions[problem->state];
		json_begin_object(json, NULL);
		json_put_text(json, "name", problem->entry->names.items[0]);
		json_put_count(json, "line", problem->entry->line);
		json_put_text(json, "kind", description->key);
		json_put_text(json, "reason", description->cause);
		json_put_text(json, "advice", description->way_out);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

void report_block_pages_heading(FILE *file, const struct run_pages *linked,
				const struct run_pages *predicted)
{
	fprintf(file, "  %" PRIu64 " basic block%s ran, %" PRIu64 " bytes\n", linked->blocks.blocks,
		plural(linked->blocks.blocks), linked->blocks.bytes);
	fprintf(file, "  %9s %8s %18s", "page size", "limit", "pages as linked");
	if (predicted)
		fprintf(file, " %18s", "predicted");
	fputc('\n', file);
}

static void print_pages(FILE *file, uint64_t pages, uint64_t limit)
{
	fprintf(file, " %10" PRIu64 " %6.2fx", pages, limit ? (double)pages / limit : 1);
}

void report_block_pages_row(FILE *file, const struct block_usage *linked,
			    const struct block_usage *predicted)
{
	fprintf(file, " %8" PRIu64, linked->limit);
	print_pages(file, linked->pages, linked->limit);
	if (predicted)
		print_pages(file, predicted->pages, linked->limit);
	fputc('\n', file);
}

void report_block_pages_json(struct json_writer *json, const struct block_usage *usage,
			     const struct block_usage *linked)
{
	if (!usage->blocks)
		return;
	json_begin_object(json, "blocks");
	json_put_count(json, "count", usage->blocks);
	json_put_count(json, "bytes", usage->bytes);
	json_put_count(json, "pages", usage->pages);
	json_put_count(json, "limit", usage->limit);
	if (linked)
		json_put_count(json, "linked_pages", linked->pages);
	json_end_object(json);
}
