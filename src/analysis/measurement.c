#include "analysis/measurement.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/text.h"

/* A difference must be this large as a share, and as large as its metric's own floor. */
#define SMALLEST_SHARE 0.05
/* Two-sided, one chance in a hundred. */
#define SIGNIFICANT_DEVIATIONS 2.6

static const struct {
	double smallest_difference;
	bool is_noisy;
} metric_traits[METRIC_COUNT] = {
	[METRIC_MAJOR_FAULTS] = {3, false},
	[METRIC_BYTES_READ] = {256 << 10, false},
	[METRIC_RESIDENT_BYTES] = {512 << 10, false},
	[METRIC_WALL_SECONDS] = {0.002, true},
	[METRIC_CPU_SECONDS] = {0.002, true},
	[METRIC_READY_SECONDS] = {0.002, true},
	[METRIC_WORKLOAD_SECONDS] = {0.002, true},
	[METRIC_PROPORTIONAL_BYTES] = {512 << 10, false},
	[METRIC_PROPORTIONAL_CODE_BYTES] = {128 << 10, false},
};

void measurement_deinit(struct measurement *measurement)
{
	free(measurement->sections.items);
	free(measurement->files.items);
	free(measurement->advice.items);
	arena_deinit(&measurement->arena);
}

bool measurement_covers(const struct measurement *measurement, enum metric metric)
{
	const struct scenario *scenario = &measurement->scenario;
	switch (metric) {
	case METRIC_READY_SECONDS:
		return scenario->ready != NULL;
	case METRIC_WORKLOAD_SECONDS:
		return scenario->workload != NULL;
	case METRIC_PROPORTIONAL_BYTES:
	case METRIC_PROPORTIONAL_CODE_BYTES:
		return measurement->has_proportional_memory;
	default:
		return true;
	}
}

static int by_value(const void *a, const void *b)
{
	return COMPARE(*(const double *)a, *(const double *)b);
}

static double quantile(const double *sorted, size_t count, double share)
{
	double position = share * (double)(count - 1);
	size_t below = (size_t)position, above = MIN(below + 1, count - 1);
	return sorted[below] + (sorted[above] - sorted[below]) * (position - (double)below);
}

/* Mann and Whitney's test, which assumes nothing about how times are distributed. */
static double rank_deviations(const double *before, const double *after, size_t count)
{
	double wins = 0, pairs = (double)count * (double)count;
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < count; j++)
			wins += after[j] < before[i] ? 1 : after[j] == before[i] ? 0.5 : 0;
	return fabs(wins - pairs / 2) / sqrt(pairs * (2 * (double)count + 1) / 12);
}

static bool middle_halves_overlap(const struct spread *a, const struct spread *b)
{
	return a->lower_quartile <= b->upper_quartile && b->lower_quartile <= a->upper_quartile;
}

static struct comparison compare(enum metric metric, double *before, double *after, size_t count)
{
	struct comparison result = {0};
	for (int build = BEFORE; build < BUILD_COUNT; build++) {
		double *values = build == BEFORE ? before : after;
		array_sort(values, count, sizeof *values, by_value);
		result.builds[build] =
			(struct spread){quantile(values, count, 0.5), quantile(values, count, 0.25),
					quantile(values, count, 0.75)};
	}
	double gain = result.builds[BEFORE].median - result.builds[AFTER].median;
	bool is_large = fabs(gain) >= metric_traits[metric].smallest_difference &&
			fabs(gain) >= SMALLEST_SHARE * result.builds[BEFORE].median;
	/* Counters hardly vary, so a few runs that do not overlap are proof enough for them. */
	bool apart = after[count - 1] < before[0] || before[count - 1] < after[0];
	bool is_certain = (apart && !metric_traits[metric].is_noisy) ||
			  rank_deviations(before, after, count) >= SIGNIFICANT_DEVIATIONS;
	if (is_large && is_certain)
		result.verdict = gain > 0 ? VERDICT_BETTER : VERDICT_WORSE;
	else if (is_large &&
		 (count < FEWEST_RUNS_TO_JUDGE ||
		  !middle_halves_overlap(&result.builds[BEFORE], &result.builds[AFTER])))
		result.verdict = VERDICT_UNDECIDED;
	return result;
}

enum of_status measurement_compare(struct measurement *measurement, enum start_kind kind,
				   const start_sample_array samples[BUILD_COUNT],
				   struct of_error *err)
{
	size_t count = samples[BEFORE].count;
	AUTO_FREE double *before = NULL;
	AUTO_FREE double *after = NULL;
	TRY(ALLOCATE(before, count, err));
	TRY(ALLOCATE(after, count, err));
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
		for (size_t i = 0; i < count; i++) {
			before[i] = samples[BEFORE].items[i].values[metric];
			after[i] = samples[AFTER].items[i].values[metric];
		}
		measurement->results[kind][metric] = measurement_covers(measurement, metric)
							     ? compare(metric, before, after, count)
							     : (struct comparison){0};
	}
	for (int build = BEFORE; build < BUILD_COUNT; build++)
		ARRAY_EACH (sample, samples[build])
			measurement->processes[build] =
				MAX(measurement->processes[build], sample->processes);
	measurement->runs = count;
	measurement->has_cold_starts |= kind == START_COLD;
	return OF_OK;
}

bool measurement_has(const struct measurement *measurement, enum verdict verdict)
{
	for (enum start_kind kind = 0; kind < START_KIND_COUNT; kind++)
		for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
			if (measurement->results[kind][metric].verdict == verdict)
				return true;
	return false;
}

enum loss_finding measurement_find_loss(const struct measurement *measurement)
{
	if (measurement_has(measurement, VERDICT_WORSE))
		return LOSS_PROVEN;
	for (enum start_kind kind = 0; kind < START_KIND_COUNT; kind++)
		for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
			if (comparison_suggests_loss(&measurement->results[kind][metric]))
				return LOSS_NOT_RULED_OUT;
	return measurement->runs < FEWEST_RUNS_TO_JUDGE ? LOSS_NOT_RULED_OUT : LOSS_NONE;
}
