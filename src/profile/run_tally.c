#include "profile/run_tally.h"

static void note(struct noted_run *noted, const struct run_header *run, enum unit unit)
{
	snprintf(noted->source, sizeof noted->source, "%s", run->source);
	noted->content = run->content;
	noted->unit = unit;
}

bool run_tally_add(struct run_tally *tally, const struct run_header *run, unsigned source)
{
	enum unit unit = source == RUN_HAS_CALLS ? run->time_unit : run->cost_unit;
	if (!source) {
		if (tally->skipped++ == 0)
			note(&tally->first_skipped, run, unit);
		return false;
	}
	if (tally->unit == UNIT_NONE) {
		tally->unit = unit;
		note(&tally->first_measured, run, unit);
	} else if (unit != UNIT_NONE && unit != tally->unit) {
		tally->mixes_units = true;
		note(&tally->other_unit, run, unit);
		return false;
	}
	tally->has_calls |= (run->content & (RUN_HAS_CALLS | RUN_HAS_EDGES)) != 0;
	tally->used++;
	return true;
}

static const char *describe(unsigned content)
{
	if (content & RUN_HAS_STACKS)
		return "counts by call stack";
	if (content & RUN_HAS_EDGES)
		return "totals for functions and for pairs of them";
	if (content & RUN_HAS_COSTS)
		return "totals for functions";
	return content & RUN_HAS_ORDER ? "first calls" : "which functions ran";
}

enum of_status run_tally_check(const struct run_tally *tally, enum run_need need,
			       const struct warnings *warnings, struct of_error *err)
{
	static const struct {
		const char *lack, *alternative;
	} needs[] = {
		[NEED_COSTS] = {"times or call counts", ", or sample with `perf record`"},
		[NEED_STACKS] = {"call stacks", ", or sample with `perf record -g`"},
		[NEED_CALLS] = {"entries and exits", ""},
	};
	const struct noted_run *skipped = &tally->first_skipped;
	if (tally->mixes_units)
		return FAIL(err, OF_E_USAGE,
			    "%s counts %s and %s counts %s, which do not add up; give only traces "
			    "of one unit",
			    tally->first_measured.source, unit_name(tally->unit),
			    tally->other_unit.source, unit_name(tally->other_unit.unit));
	if (tally->skipped && !tally->used)
		return FAIL(err, OF_E_INPUT,
			    "%s: the trace has no %s, only %s; to record every call, build with "
			    "-finstrument-functions, link orderfile's runtime and run with "
			    "ORDERFILE_LOG_MODE=full (see doc/reference/runtime.md)%s",
			    skipped->source, needs[need].lack, describe(skipped->content),
			    needs[need].alternative);
	if (tally->skipped)
		warnings_add(warnings, "%s%s: left out %zu run%s with no %s", skipped->source,
			     tally->skipped > 1 ? " and others" : "", tally->skipped,
			     plural(tally->skipped), needs[need].lack);
	return OF_OK;
}
