/* cygprofile's text logs, one for each thread. Those of one directory are merged into one run. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/path.h"
#include "trace/cygprofile/mapping_fit.h"
#include "trace/scan.h"

static enum of_status use_fit(struct trace_reading *reading, const struct log_mapping *mapping,
			      struct mapping_fit *fit, struct of_error *err)
{
	if (fit->hits < fit->addresses)
		warnings_add(reading->warnings,
			     "%s: no function starts at %zu of the %zu addresses in %s; check that "
			     "this is the build that was run",
			     fit->binary->path, fit->addresses - fit->hits, fit->addresses,
			     reading->source);
	const char *path = mapping->is_merged || !*mapping->path ? NULL : mapping->path;
	return reading_use_binary(reading, path, fit->binary, &fit->module, err);
}

/* One library that fits is enough: the user's binary can stand for only one. */
static enum of_status fit_mappings(struct trace_reading *reading, const struct log_set *set,
				   struct mapping_fit *fits, struct of_error *err)
{
	SCOPED(arena) struct arena arena = {0};
	AUTO_FREE text_array problems = {0};
	struct of_error problem = {0};
	bool any_fits = false;
	const struct log_record *records = set->records.items;
	for (size_t first = 0, end = 0; first < set->records.count; first = end) {
		uint32_t index = records[first].mapping;
		while (end < set->records.count && records[end].mapping == index)
			end++;
		const struct log_mapping *mapping = &set->mappings.items[index];
		enum of_status status = mapping_fit_find(reading, mapping, records + first,
							 end - first, &fits[index], &problem);
		if (status == OF_E_NO_MEMORY)
			return FAIL_NO_MEMORY(err);
		if (status == OF_OK) {
			any_fits = true;
			TRY(use_fit(reading, mapping, &fits[index], err));
			continue;
		}
		fits[index].binary = NULL;
		const char *message;
		TRY(arena_string(&arena, problem.message, &message, err));
		TRY(ARRAY_PUSH(problems, message, err));
	}
	if (problems.count && !any_fits)
		return FAIL(err, problem.status, "%s", problem.message);
	ARRAY_EACH (message, problems)
		warnings_add(reading->warnings, "some logs are left out: %s", *message);
	return OF_OK;
}

struct ranked_record {
	struct log_record record;
	uint32_t process_rank, thread_rank;
};

static int by_rank(const void *left, const void *right)
{
	const struct ranked_record *a = left, *b = right;
	if (a->process_rank != b->process_rank)
		return COMPARE(a->process_rank, b->process_rank);
	return a->thread_rank != b->thread_rank ? COMPARE(a->thread_rank, b->thread_rank)
						: log_record_by_time(&a->record, &b->record);
}

/*
 * Sorts records that are in order of time by process and then thread, each in order of its first
 * function. A function belongs to the thread that reached it first; its other records go last.
 */
static enum of_status group_by_thread(struct log_set *set, struct of_error *err)
{
	SCOPED(id_table) struct id_table functions = {0}, processes = {0}, threads = {0};
	AUTO_FREE struct ranked_record *ranked = NULL;
	TRY(ALLOCATE(ranked, set->records.count, err));
	for (size_t i = 0; i < set->records.count; i++) {
		const struct log_record *record = &set->records.items[i];
		ranked[i] = (struct ranked_record){*record, NO_INDEX, NO_INDEX};
		uint64_t place[] = {record->mapping, record->offset};
		uint32_t known = functions.count, function;
		TRY(id_table_add(&functions, place, sizeof place, &function, err));
		if (function < known)
			continue;
		uint64_t owner[] = {record->process, record->thread};
		TRY(id_table_add(&processes, owner, sizeof owner[0], &ranked[i].process_rank, err));
		TRY(id_table_add(&threads, owner, sizeof owner, &ranked[i].thread_rank, err));
	}
	array_sort(ranked, set->records.count, sizeof *ranked, by_rank);
	for (size_t i = 0; i < set->records.count; i++)
		set->records.items[i] = ranked[i].record;
	return OF_OK;
}

static enum of_status send_records(struct trace_reading *reading, const struct log_set *set,
				   const struct mapping_fit *fits, struct of_error *err)
{
	ARRAY_EACH (record, set->records) {
		const struct mapping_fit *owner = &fits[record->mapping];
		if (!owner->binary)
			continue;
		struct event event = {.kind = EVENT_FIRST_CALL,
				      .process = record->process,
				      .thread = record->thread,
				      .time = record->time};
		TRY(catalog_add_address(reading->catalog, owner->module,
					mapping_fit_address(owner, record->offset), &event.symbol,
					err));
		TRY(sink_accept(reading->sink, &event, err));
	}
	return OF_OK;
}

static int by_file_name(const void *left, const void *right)
{
	const struct trace_file *a = left, *b = right;
	return strcmp(path_file_name(a->path), path_file_name(b->path));
}

static enum of_status read_logs(struct trace_reading *reading, struct of_error *err)
{
	/* So that equal times come out alike, in whatever order the files were named. */
	array_sort(reading->files, reading->file_count, sizeof *reading->files, by_file_name);
	SCOPED(log_set) struct log_set set = {0};
	for (size_t i = 0; i < reading->file_count; i++)
		TRY(log_set_read(&set, reading, i, err));
	TRY(log_set_compact(&set, err));
	if (set.foreign_records)
		warnings_add(reading->warnings,
			     "%s: left out %" PRIu64
			     " record%s of other modules, which the logs do "
			     "not name",
			     reading->source, set.foreign_records, plural(set.foreign_records));

	struct run_header header = {.content = RUN_HAS_ORDER | RUN_IS_COMPLETE,
				    .time_unit = UNIT_NANOSECONDS};
	TRY(reading_begin_run(reading, header, err));
	AUTO_FREE struct mapping_fit *fits = NULL;
	TRY(ALLOCATE(fits, set.mappings.count, err));
	TRY(fit_mappings(reading, &set, fits, err));
	TRY(log_set_sort_by_time(&set, err));
	if (reading->options->group_by_thread)
		TRY(group_by_thread(&set, err));
	return send_records(reading, &set, fits, err);
}

static bool recognizes(const struct trace_head *head)
{
	/* A thread that was killed may not have written even its header. */
	const char *process = text_after(path_file_name(head->path), "cyglog.");
	if (process && is_digit(*process) && !strchr(head->text, '\n') &&
	    strlen(head->text) == head->length)
		return true;
	struct head_lines lines;
	head_lines_init(&lines, head);
	lines.is_whole_file = true;
	const char *line = head_lines_next(&lines);
	if (text_equals(line, "START"))
		line = head_lines_next(&lines);
	return line && log_is_header(line);
}

static const char *given_option(const struct reader_options *options)
{
	return options->group_by_thread ? "--group-by-thread" : NULL;
}

const struct trace_reader cyglog_reader = {
	.name = "cyglog",
	.summary = "cygprofile's text logs, raw or merged",
	.recognizes = recognizes,
	.joins_files = true,
	.given_option = given_option,
	.read = read_logs,
};
