#include "report/measurement.h"

#define MIB (1024.0 * 1024.0)

enum {
	SECTIONS_SHOWN = 8
};

static const struct {
	const char *key, *label;
	double scale;
	int decimals;
} metrics[METRIC_COUNT] = {
	[METRIC_MAJOR_FAULTS] = {"major_faults", "major faults", 1, 0},
	[METRIC_BYTES_READ] = {"bytes_read", "read, MiB", 1 / MIB, 2},
	[METRIC_RESIDENT_BYTES] = {"resident_bytes", "peak resident, MiB", 1 / MIB, 1},
	[METRIC_WALL_SECONDS] = {"wall_seconds", "wall time, ms", 1000, 1},
	[METRIC_CPU_SECONDS] = {"cpu_seconds", "CPU time, ms", 1000, 1},
};
static const char *const build_keys[] = {"before", "after"};
static const char *const kind_keys[] = {"cold", "warm"};
static const char *const verdict_words[] = {"same", "better", "worse"};

static enum start_kind first_kind(const struct measurement *measurement)
{
	return measurement->has_cold_starts ? START_COLD : START_WARM;
}

static const char *conclusion(const struct measurement *measurement)
{
	bool loses = measurement_has(measurement, VERDICT_WORSE);
	if (measurement_has(measurement, VERDICT_BETTER))
		return loses ? "gains and losses" : "a gain";
	return loses ? "no measurable gain, and a loss" : "no measurable gain";
}

static void print_comparison(FILE *file, enum metric metric, const struct comparison *result)
{
	fprintf(file, "  %-19s", metrics[metric].label);
	for (int build = BEFORE; build < BUILD_COUNT; build++) {
		const struct spread *spread = &result->builds[build];
		double scale = metrics[metric].scale;
		int decimals = metrics[metric].decimals;
		char range[64];
		snprintf(range, sizeof range, "(%.*f-%.*f)", decimals,
			 spread->lower_quartile * scale, decimals, spread->upper_quartile * scale);
		fprintf(file, " %8.*f %-15s", decimals, spread->median * scale, range);
	}
	double before = result->builds[BEFORE].median, after = result->builds[AFTER].median;
	if (result->verdict != VERDICT_SAME && before > 0)
		fprintf(file, " %+.0f%%\n", 100 * (after - before) / before);
	else
		fprintf(file, " %s\n", verdict_words[result->verdict]);
}

static void print_sections(FILE *file, const struct measurement *measurement)
{
	fprintf(file, "\n%-24s%8s %8s %8s\n", "Read on a cold start, MiB", "before", "after",
		"size");
	for (size_t i = 0; i < measurement->sections.count && i < SECTIONS_SHOWN; i++) {
		const struct section_reads *section = &measurement->sections.items[i];
		fprintf(file, "%24s %8.2f %8.2f %8.2f  ", "", (double)section->bytes[BEFORE] / MIB,
			(double)section->bytes[AFTER] / MIB, (double)section->size / MIB);
		print_safely(file, section->name);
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
	for (enum start_kind kind = first_kind(measurement); kind < START_KIND_COUNT; kind++) {
		fprintf(file, "\n%-21s %8s %24s %22s\n",
			kind == START_COLD ? "Cold start" : "Warm start", "before", "after",
			"change");
		for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
			print_comparison(file, metric, &measurement->results[kind][metric]);
	}
	if (measurement->sections.count)
		print_sections(file, measurement);
	fprintf(file, "\nResult: %s.\n", conclusion(measurement));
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
	json_put_text(json, "change", verdict_words[result->verdict]);
	json_end_object(json);
}

void report_measurement_json(struct report *report, const struct measurement *measurement)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	for (int build = BEFORE; build < BUILD_COUNT; build++)
		json_put_text(&json, build_keys[build], measurement->paths[build]);
	json_put_count(&json, "runs", measurement->runs);
	json_put_text(&json, "result", conclusion(measurement));
	json_put_bool(&json, "gain", measurement_has(measurement, VERDICT_BETTER));
	json_put_bool(&json, "loss", measurement_has(measurement, VERDICT_WORSE));
	for (enum start_kind kind = first_kind(measurement); kind < START_KIND_COUNT; kind++) {
		json_begin_object(&json, kind_keys[kind]);
		for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
			put_comparison(&json, metrics[metric].key,
				       &measurement->results[kind][metric]);
		json_end_object(&json);
	}
	json_begin_array(&json, "sections");
	ARRAY_EACH (section, measurement->sections) {
		json_begin_object(&json, NULL);
		json_put_text(&json, "name", section->name);
		json_put_count(&json, "size", section->size);
		for (int build = BEFORE; build < BUILD_COUNT; build++)
			json_put_count(&json, build_keys[build], section->bytes[build]);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_begin_array(&json, "advice");
	ARRAY_EACH (advice, measurement->advice)
		json_put_text(&json, NULL, *advice);
	json_end_array(&json);
	json_end_object(&json);
}
