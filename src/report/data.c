#include "report/data.h"

#include <inttypes.h>

static const struct {
	const char *key, *cause, *way_out;
} states[DATA_STATE_COUNT] = {
	[DATA_PLACED] = {.key = "placed"},
	[DATA_MISPLACED] = {"misplaced", DATA_MISPLACED_CAUSE, DATA_MISPLACED_WAY_OUT},
	[DATA_MISSING] = {"missing", "not in the binary's .rodata: removed or renamed",
			  "record again with --data and regenerate the order file"},
	[DATA_IMMOVABLE] = {"immovable",
			    "not judged: it is not in .rodata, or comes with the compiler",
			    "nothing to do"},
};

void report_data_check_summary(FILE *file, const struct data_check *check)
{
	if (!check->listed)
		return;
	fprintf(file, "  Data: %zu of %zu object%s in place", check->counts[DATA_PLACED],
		check->listed, plural(check->listed));
	for (enum data_state state = DATA_MISPLACED; state < DATA_STATE_COUNT; state++)
		if (check->counts[state])
			fprintf(file, ", %zu %s", check->counts[state], states[state].key);
	fputc('\n', file);
}

static void print_problem(struct report *report, const struct data_problem *problem)
{
	fputs("    ", report->file);
	report_print_name(report, problem->name);
	fprintf(report->file, "  (line %" PRIu64, problem->line);
	if (problem->object)
		fprintf(report->file, ", at 0x%" PRIx64, problem->object->address);
	if (problem->origin) {
		fputs(", in ", report->file);
		print_safely(report->file, problem->origin->name);
		fputs(" of ", report->file);
		print_safely(report->file, problem->origin->object);
	}
	fputs(")\n", report->file);
}

void report_data_check_problems(struct report *report, const struct data_check *check,
				size_t most_names)
{
	for (enum data_state state = DATA_MISPLACED; state < DATA_STATE_COUNT; state++) {
		size_t count = check->counts[state], shown = 0;
		if (!count)
			continue;
		fprintf(report->file, "  %zu data object%s %s: %s\n", count, plural(count),
			states[state].key, states[state].cause);
		ARRAY_EACH (problem, check->problems)
			if (problem->state == state && shown++ < most_names)
				print_problem(report, problem);
		if (count > most_names)
			fprintf(report->file, "    and %zu more, which --all lists\n",
				count - most_names);
		fprintf(report->file, "    -> %s\n", states[state].way_out);
	}
}

static void put_problem(struct json_writer *json, const struct data_problem *problem)
{
	json_begin_object(json, NULL);
	json_put_text(json, "name", problem->name);
	json_put_count(json, "line", problem->line);
	json_put_text(json, "state", states[problem->state].key);
	if (problem->object) {
		json_put_address(json, "address", problem->object->address);
		json_put_count(json, "size", problem->object->size);
	}
	if (problem->origin) {
		json_put_text(json, "section", problem->origin->name);
		json_put_text(json, "object", problem->origin->object);
	}
	json_end_object(json);
}

void report_data_check_json(struct json_writer *json, const struct data_check *check)
{
	if (!check->listed)
		return;
	json_begin_object(json, "data");
	json_put_count(json, "listed", check->listed);
	for (enum data_state state = 0; state < DATA_STATE_COUNT; state++)
		json_put_count(json, states[state].key, check->counts[state]);
	json_begin_object(json, "region");
	json_put_address(json, "address", check->start);
	json_put_count(json, "size", check->end - check->start);
	json_put_count(json, "unlisted_bytes", check->unlisted_bytes);
	json_end_object(json);
	json_begin_array(json, "problems");
	ARRAY_EACH (problem, check->problems)
		put_problem(json, problem);
	json_end_array(json);
	json_end_object(json);
}

void report_data_patch_text(struct report *report, const struct resolved_order *resolved,
			    size_t most_names)
{
	const struct resolved_data *data = &resolved->data;
	size_t shown = 0;
	ARRAY_EACH (entry, data->entries) {
		if (entry->objects.count || shown++ >= most_names)
			continue;
		print_safely(report->file, resolved->order->path);
		fprintf(report->file, ":%" PRIu64 ": gone (data): ", entry->line);
		report_print_name(report, entry->name);
		fputc('\n', report->file);
	}
	if (data->missing)
		fprintf(report->file, "%zu name%s of data: %zu gone\n", data->entries.count,
			plural(data->entries.count), data->missing);
}

void report_data_patch_json(struct json_writer *json, const struct resolved_data *data)
{
	if (!data->entries.count)
		return;
	json_begin_object(json, "data");
	json_put_count(json, "names", data->entries.count);
	json_put_count(json, "objects", data->listed.count);
	json_begin_array(json, "gone");
	ARRAY_EACH (entry, data->entries)
		if (!entry->objects.count)
			json_put_text(json, NULL, entry->name);
	json_end_array(json);
	json_end_object(json);
}

void report_data_pages_text(FILE *file, const char *module, const struct data_pages *pages)
{
	if (!pages->runs.count)
		return;
	fputs("\nRead-only data", file);
	if (module) {
		fputs(" of ", file);
		print_safely(file, module);
	}
	fprintf(file, ": %" PRIu64 " page%s", pages->section_pages, plural(pages->section_pages));
	if (pages->gathered_pages)
		fprintf(file, "; a link would gather what is listed in at most %" PRIu64,
			pages->gathered_pages);
	fputc('\n', file);
	ARRAY_EACH (run, pages->runs) {
		fputs("  ", file);
		print_safely(file, run->header->source);
		fprintf(file, ": %" PRIu64 " touched, spread over %" PRIu64, run->pages, run->span);
		if (run->unlisted_pages)
			fprintf(file, "; %" PRIu64 " with data that is not listed",
				run->unlisted_pages);
		fputc('\n', file);
	}
}

void report_data_pages_json(struct json_writer *json, const struct data_pages *pages)
{
	if (!pages->runs.count)
		return;
	json_begin_object(json, "data");
	json_put_count(json, "section_pages", pages->section_pages);
	if (pages->gathered_pages)
		json_put_count(json, "gathered_pages", pages->gathered_pages);
	json_begin_array(json, "traces");
	ARRAY_EACH (run, pages->runs) {
		json_begin_object(json, NULL);
		json_put_text(json, "trace", run->header->source);
		json_put_text(json, "label", run->header->label);
		json_put_count(json, "pages", run->pages);
		json_put_count(json, "span", run->span);
		if (pages->gathered_pages)
			json_put_count(json, "unlisted_pages", run->unlisted_pages);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}
