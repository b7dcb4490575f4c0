#include "report/measurement.h"

#include <sys/param.h>

#include "base/text.h"

#define MIB (1024.0 * 1024.0)
#define TOO_FEW_RUNS "too few runs to judge"

enum {
	READS_SHOWN = 8,
	NAME_WIDTH = 24
};

static const struct unit {
	const char *suffix;
	double scale;
} number = {"", 1}, mebibytes = {", MiB", 1 / MIB}, milliseconds = {", ms", 1000};

static const struct {
	const char *key, *name;
	const struct unit *unit;
	int decimals;
} metrics[METRIC_COUNT] = {
	[METRIC_MAJOR_FAULTS] = {"major_faults", "major faults", &number, 0},
	[METRIC_BYTES_READ] = {"bytes_read", "read", &mebibytes, 2},
	[METRIC_RESIDENT_BYTES] = {"resident_bytes", "peak resident", &mebibytes, 1},
	[METRIC_WALL_SECONDS] = {"wall_seconds", "wall time", &milliseconds, 1},
	[METRIC_CPU_SECONDS] = {"cpu_seconds", "CPU time", &milliseconds, 1},
	[METRIC_READY_SECONDS] = {"ready_seconds", "time until ready", &milliseconds, 1},
	[METRIC_WORKLOAD_SECONDS] = {"workload_seconds", "workload time", &milliseconds, 1},
	[METRIC_PROPORTIONAL_BYTES] = {"proportional_bytes", "proportional memory", &mebibytes, 2},
	[METRIC_PROPORTIONAL_CODE_BYTES] = {"proportional_code_bytes", "proportional code",
					    &mebibytes, 2},
};
static const char *const build_keys[] = {"before", "after"};
static const char *const kind_keys[] = {"cold", "warm"};
static const char *const verdict_keys[] = {"same", "better", "worse", "undecided"};

static enum start_kind first_kind(const struct measurement *measurement)
{
	return measurement->has_cold_starts ? START_COLD : START_WARM;
}

static const char *conclusion(const struct measurement *measurement)
{
	bool loses = measurement_has(measurement, VERDICT_WORSE);
	if (measurement_has(measurement, VERDICT_BETTER))
		return loses ? "gains and losses" : "a gain";
	if (loses)
		return "no measurable gain, and a loss";
	return measurement_has(measurement, VERDICT_UNDECIDED) ? TOO_FEW_RUNS
							       : "no measurable gain";
}

static void print_comparison(FILE *file, enum metric metric, const struct comparison *result)
{
	const char *name = metrics[metric].name;
	fprintf(file, "  %s%-*s", name, NAME_WIDTH - (int)strlen(name),
		metrics[metric].unit->suffix);
	for (int build = BEFORE; build < BUILD_COUNT; build++) {
		const struct spread *spread = &result->builds[build];
		double scale = metrics[metric].unit->scale;
		int decimals = metrics[metric].decimals;
		char range[64];
		snprintf(range, sizeof range, "(%.*f-%.*f)", decimals,
			 spread->lower_quartile * scale, decimals, spread->upper_quartile * scale);
		fprintf(file, " %8.*f %-15s", decimals, spread->median * scale, range);
	}
	double before = result->builds[BEFORE].median, after = result->builds[AFTER].median;
	if (result->verdict == VERDICT_UNDECIDED)
		fprintf(file, " %s\n", TOO_FEW_RUNS);
	else if (result->verdict != VERDICT_SAME && before > 0)
		fprintf(file, " %+.0f%%\n", 100 * (after - before) / before);
	else
		fprintf(file, " %s\n", verdict_keys[result->verdict]);
}

static void print_reads(FILE *file, const char *title, const reads_array *rows)
{
	fprintf(file, "\n%-25s%8s %8s %8s\n", title, "before", "after", "size");
	for (size_t i = 0; i < rows->count && i < READS_SHOWN; i++) {
		const struct reads *row = &rows->items[i];
		fprintf(file, "%24s %8.2f %8.2f %8.2f  ", "", (double)row->bytes[BEFORE] / MIB,
			(double)row->bytes[AFTER] / MIB, (double)row->size / MIB);
		print_safely(file, row->name);
		fputc('\n', file);
	}
}

void report_measurement_text(struct report *report, const struct measurement *measurement)
{
	FILE *file = report->file;
	for (int build = BEFORE; build < BUILD_COUNT; build++) {
		fprintf(file, "%-7s ", build_keys[build]);
		print_safely(file, measurement->paths[build]);
		fputc('\n', file);
	}
	fprintf(file, "Medians of %zu interleaved runs, with the middle half in brackets.\n",
		measurement->runs);
	if (measurement->has_proportional_memory)
		fprintf(file,
			"Memory is shared out over all processes: up to %zu before, and "
			"%zu after.\n",
			measurement->processes[BEFORE], measurement->processes[AFTER]);
	for (enum start_kind kind = first_kind(measurement); kind < START_KIND_COUNT; kind++) {
		fprintf(file, "\n%-*s %8s %24s %22s\n", NAME_WIDTH + 2,
			kind == START_COLD ? "Cold start" : "Warm start", "before", "after",
			"change");
		for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
			if (measurement_covers(measurement, metric))
				print_comparison(file, metric, &measurement->results[kind][metric]);
	}
	if (measurement->files.count > 1)
		print_reads(file, "Files read when cold, MiB", &measurement->files);
	if (measurement->sections.count)
		print_reads(file, "Read on a cold start, MiB", &measurement->sections);
	fprintf(file, "\nResult: %s.\n", conclusion(measurement));
	if (measurement_has(measurement, VERDICT_UNDECIDED))
		fprintf(file,
			"Not every difference can be told from chance; give --runs more than "
			"%zu.\n",
			MAX(measurement->runs, FEWEST_RUNS_TO_JUDGE - 1));
	ARRAY_EACH (advice, measurement->advice)
		fprintf(file, "%s\n", *advice);
}

static void put_comparison(struct json_writer *json, const char *key,
			   const struct comparison *result)
{
	json_begin_object(json, key);
	for (int build = BEFORE; build < BUILD_COUNT; build++) {
		json_begin_object(json, build_keys[build]);
		json_put_number(json, "median", result->builds[build].median);
		json_put_number(json, "lower_quartile", result->builds[build].lower_quartile);
		json_put_number(json, "upper_quartile", result->builds[build].upper_quartile);
		json_end_object(json);
	}
	json_put_text(json, "change", verdict_keys[result->verdict]);
	json_end_object(json);
}

static void put_reads(struct json_writer *json, const char *key, const reads_array *rows)
{
	json_begin_array(json, key);
	ARRAY_EACH (row, *rows) {
		json_begin_object(json, NULL);
		json_put_text(json, "name", row->name);
		json_put_count(json, "size", row->size);
		for (int build = BEFORE; build < BUILD_COUNT; build++)
			json_put_count(json, build_keys[build], row->bytes[build]);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_texts(struct json_writer *json, const char *key, const text_array *texts)
{
	json_begin_array(json, key);
	ARRAY_EACH (text, *texts)
		json_put_text(json, NULL, *text);
	json_end_array(json);
}

static void put_what_was_run(struct json_writer *json, const struct measurement *measurement)
{
	const struct scenario *scenario = &measurement->scenario;
	for (int build = BEFORE; build < BUILD_COUNT; build++)
		json_put_text(json, build_keys[build], measurement->paths[build]);
	json_begin_object(json, "build_id");
	for (int build = BEFORE; build < BUILD_COUNT; build++)
		json_put_text(json, build_keys[build], measurement->build_ids[build]);
	json_end_object(json);
	json_put_bool(json, "trees", measurement->compares_trees);
	json_begin_array(json, "arguments");
	for (const char *const *argument = scenario->arguments; *argument; argument++)
		json_put_text(json, NULL, *argument);
	json_end_array(json);
	json_put_text(json, "ready", scenario->ready);
	json_put_text(json, "workload", scenario->workload);
	put_texts(json, "cold_paths", &scenario->cold_paths);
	json_put_count(json, "runs", measurement->runs);
}

void report_measurement_json(struct report *report, const struct measurement *measurement)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	json_put_text(&json, "format", MEASUREMENT_FORMAT);
	json_put_count(&json, "version", MEASUREMENT_FORMAT_VERSION);
	put_what_was_run(&json, measurement);
	json_put_text(&json, "result", conclusion(measurement));
	json_put_bool(&json, "gain", measurement_has(measurement, VERDICT_BETTER));
	json_put_bool(&json, "loss", measurement_has(measurement, VERDICT_WORSE));
	json_put_bool(&json, "passed", measurement_find_loss(measurement) == LOSS_NONE);
	if (measurement->has_proportional_memory) {
		json_begin_object(&json, "processes");
		for (int build = BEFORE; build < BUILD_COUNT; build++)
			json_put_count(&json, build_keys[build], measurement->processes[build]);
		json_end_object(&json);
	}
	for (enum start_kind kind = first_kind(measurement); kind < START_KIND_COUNT; kind++) {
		json_begin_object(&json, kind_keys[kind]);
		for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
			if (measurement_covers(measurement, metric))
				put_comparison(&json, metrics[metric].key,
					       &measurement->results[kind][metric]);
		json_end_object(&json);
	}
	put_reads(&json, "files", &measurement->files);
	put_reads(&json, "sections", &measurement->sections);
	put_texts(&json, "advice", &measurement->advice);
	json_end_object(&json);
}

static enum of_status name_losses(const struct measurement *measurement, enum verdict verdict,
				  text_buffer *names, struct of_error *err)
{
	for (enum start_kind kind = 0; kind < START_KIND_COUNT; kind++)
		for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
			const struct comparison *result = &measurement->results[kind][metric];
			if (result->verdict != verdict || !comparison_suggests_loss(result))
				continue;
			char name[64];
			snprintf(name, sizeof name, "%s%s %s", names->count ? ", " : "",
				 kind_keys[kind], metrics[metric].name);
			TRY(text_append_string(names, name, err));
		}
	return OF_OK;
}

enum of_status report_measurement_loss(const struct measurement *measurement, struct of_error *err)
{
	enum loss_finding finding = measurement_find_loss(measurement);
	if (finding == LOSS_NONE)
		return OF_OK;
	const char *after = measurement->paths[AFTER], *before = measurement->paths[BEFORE];
	AUTO_FREE text_buffer names = {0};
	TRY(name_losses(measurement, finding == LOSS_PROVEN ? VERDICT_WORSE : VERDICT_UNDECIDED,
			&names, err));
	if (finding == LOSS_PROVEN)
		return FAIL(err, OF_E_CHECK, "%s: worse than %s in %s", after, before, names.items);
	if (measurement->runs < FEWEST_RUNS_TO_JUDGE)
		return FAIL(err, OF_E_CHECK,
			    "%s: " TOO_FEW_RUNS
			    " whether it is worse; --fail-on-loss needs --runs %d or more",
			    after, FEWEST_RUNS_TO_JUDGE);
	return FAIL(err, OF_E_CHECK,
		    "%s: seems worse than %s in %s, but %zu are " TOO_FEW_RUNS "; raise --runs, or "
		    "use a quieter machine",
		    after, before, names.items, measurement->runs);
}
