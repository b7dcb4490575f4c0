#include "support.h"

#include "analysis/measurement.h"
#include "base/text.h"

enum {
	RUNS = 7
};

static struct measurement measure(enum metric metric, const double *before, const double *after,
				  size_t runs)
{
	struct start_sample values[BUILD_COUNT][RUNS] = {0};
	for (size_t i = 0; i < runs; i++) {
		values[BEFORE][i].values[metric] = before[i];
		values[AFTER][i].values[metric] = after[i];
	}
	start_sample_array samples[] = {{values[BEFORE], runs, RUNS}, {values[AFTER], runs, RUNS}};
	struct measurement measurement = {0};
	assert_ok(measurement_compare(&measurement, START_COLD, samples, &test_error));
	return measurement;
}

static struct comparison compare(enum metric metric, const double *before, const double *after)
{
	return measure(metric, before, after, RUNS).results[START_COLD][metric];
}

static enum loss_finding find_loss(const double *before, const double *after, size_t runs)
{
	struct measurement measurement = measure(METRIC_WALL_SECONDS, before, after, runs);
	return measurement_find_loss(&measurement);
}

static void clear_difference_is_a_gain_or_a_loss(void **state)
{
	(void)state;
	const double slow[] = {7, 1, 5, 3, 2, 6, 4}, fast[] = {.1, .2, .3, .4, .5, .6, .7};
	struct comparison result = compare(METRIC_WALL_SECONDS, slow, fast);

	assert_int_equal(result.verdict, VERDICT_BETTER);
	assert_float_equal(result.builds[BEFORE].median, 4, 1e-6);
	assert_float_equal(result.builds[BEFORE].lower_quartile, 2.5, 1e-6);
	assert_float_equal(result.builds[BEFORE].upper_quartile, 5.5, 1e-6);
	assert_int_equal(compare(METRIC_WALL_SECONDS, fast, slow).verdict, VERDICT_WORSE);
}

static void lower_median_within_the_noise_is_no_gain(void **state)
{
	(void)state;
	const double before[] = {1, 2, 3, 4, 5, 6, 7}, after[] = {1, 1.5, 2, 2.5, 4, 6, 8};

	assert_int_equal(compare(METRIC_WALL_SECONDS, before, after).verdict, VERDICT_SAME);
}

static void steady_but_tiny_difference_is_no_gain(void **state)
{
	(void)state;
	const double two[] = {2, 2, 2, 2, 2, 2, 2}, one[] = {1, 1, 1, 1, 1, 1, 1};

	assert_int_equal(compare(METRIC_MAJOR_FAULTS, two, one).verdict, VERDICT_SAME);
}

static void time_needs_five_runs_to_be_judged(void **state)
{
	(void)state;
	const double slow[] = {3, 3.1, 3.2, 3.3, 3.4}, fast[] = {1, 1.1, 1.2, 1.3, 1.4};
	struct measurement four = measure(METRIC_WALL_SECONDS, slow, fast, 4);

	assert_int_equal(four.results[START_COLD][METRIC_WALL_SECONDS].verdict, VERDICT_UNDECIDED);
	assert_int_equal(find_loss(slow, slow, 4), LOSS_NOT_RULED_OUT);
	assert_int_equal(find_loss(slow, slow, 5), LOSS_NONE);
	assert_int_equal(find_loss(fast, slow, 5), LOSS_PROVEN);
}

static void outlier_does_not_turn_a_loss_into_a_pass(void **state)
{
	(void)state;
	const double fast[] = {1, 1, 1, 1, 1, 1, 9}, slow[] = {3, 3, 3, 3, 3, 3, 3};

	assert_int_equal(compare(METRIC_WALL_SECONDS, fast, slow).verdict, VERDICT_UNDECIDED);
	assert_int_equal(find_loss(fast, slow, RUNS), LOSS_NOT_RULED_OUT);
	assert_int_equal(find_loss(slow, fast, RUNS), LOSS_NONE);
}

static void reads_are_shared_out_by_byte_and_relocations_draw_advice(void **state)
{
	(void)state;
	const uint64_t mib = 1 << 20;
	struct section sections[] = {{".rela.dyn", 0, mib, mib / 2, false, true},
				     {".text", 0, 2 * mib, 2 * mib, true, true}};
	struct binary layout = {.sections = {sections, 2, 2}};
	struct residency residency = {4 * mib, mib, 4, (unsigned char[]){1, 0, 1, 0}};
	SCOPED(measurement) struct measurement measurement = {0};

	assert_ok(measurement_add_reads(&measurement, AFTER, "app", &layout, &residency,
					&test_error));
	assert_ok(measurement_advise(&measurement, &test_error));

	assert_string_equal(measurement.sections.items[0].name, ".text");
	assert_int_equal(measurement.sections.items[0].bytes[AFTER], mib);
	assert_int_equal(measurement.advice.count, 1);
	assert_non_null(
		text_after(measurement.advice.items[0], "25% of the remaining reads are rel"));
}

/* Of 2 MiB of relocations and 16 MiB of data, with @pages of 1 MiB read. */
static void advise_on_data(struct measurement *measurement, unsigned char *pages)
{
	const uint64_t mib = 1 << 20;
	struct section sections[] = {{".rela.dyn", 0, 2 * mib, 0, false, true},
				     {".rodata", 0, 16 * mib, 2 * mib, false, true}};
	struct binary layout = {.sections = {sections, 2, 2}};
	struct residency residency = {18 * mib, mib, 18, pages};
	assert_ok(
		measurement_add_reads(measurement, AFTER, "app", &layout, &residency, &test_error));
	assert_ok(measurement_advise(measurement, &test_error));
}

static void advice_starts_with_the_greatest_saving(void **state)
{
	(void)state;
	SCOPED(measurement) struct measurement much = {0};
	SCOPED(measurement) struct measurement little = {0};

	advise_on_data(&much, (unsigned char[18]){1, 1, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1});
	advise_on_data(&little, (unsigned char[18]){1, 1, 1, [11] = 1});

	assert_int_equal(much.advice.count, 2);
	assert_true(text_ends_with(much.advice.items[0], "--data`. That may save about 3.0 MiB."));
	assert_true(
		text_ends_with(much.advice.items[1], "run time). That may save about 1.9 MiB."));
	assert_int_equal(little.advice.count, 2);
	assert_non_null(strstr(little.advice.items[0], "relocations"));
}

static void gathered_data_draws_no_advice(void **state)
{
	(void)state;
	SCOPED(measurement) struct measurement measurement = {0};

	advise_on_data(&measurement, (unsigned char[18]){0, 0, 1, 1, 1, 1, [17] = 1});

	assert_int_equal(measurement.advice.count, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(clear_difference_is_a_gain_or_a_loss),
		cmocka_unit_test(lower_median_within_the_noise_is_no_gain),
		cmocka_unit_test(steady_but_tiny_difference_is_no_gain),
		cmocka_unit_test(time_needs_five_runs_to_be_judged),
		cmocka_unit_test(outlier_does_not_turn_a_loss_into_a_pass),
		cmocka_unit_test(reads_are_shared_out_by_byte_and_relocations_draw_advice),
		cmocka_unit_test(advice_starts_with_the_greatest_saving),
		cmocka_unit_test(gathered_data_draws_no_advice),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
