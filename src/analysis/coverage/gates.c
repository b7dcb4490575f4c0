#include "analysis/coverage/gates.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/coverage/flaky.h"

#define FAILURES_NAMED 20
#define NO_SUCH_FUNCTION "but the binary has no such function; it may have been inlined or renamed"

#define ADD_FAILURE(verdict, err, ...)                                                             \
	({                                                                                         \
		const char *message_;                                                              \
		arena_format(&(verdict)->arena, &message_, err, __VA_ARGS__) == OF_OK              \
			? ARRAY_PUSH((verdict)->failures, message_, err)                           \
			: OF_E_NO_MEMORY;                                                          \
	})

void coverage_verdict_deinit(struct coverage_verdict *verdict)
{
	free(verdict->failures.items);
	free(verdict->flaky_lines.items);
	arena_deinit(&verdict->arena);
}

static enum of_status judge_percent(struct coverage_verdict *verdict,
				    const struct coverage_totals *totals, double least_percent,
				    struct of_error *err)
{
	if (coverage_percent(totals->covered, totals->functions) >= least_percent)
		return OF_OK;
	return ADD_FAILURE(
		verdict, err,
		"%" PRIu64 " of %" PRIu64 " functions ran (%.1f%%), which is below --fail-under %g",
		totals->covered, totals->functions,
		coverage_percent_shown(totals->covered, totals->functions), least_percent);
}

static enum of_status judge_requirements(struct coverage_verdict *verdict,
					 const struct requirements *requirements,
					 struct of_error *err)
{
	static const char *const complaints[] = {
		[REQUIRED_IS_MISSING] = NO_SUCH_FUNCTION,
		[REQUIRED_NEVER_RAN] = "and did not run",
		[REQUIRED_IS_UNKNOWN] = "and the recording cannot tell whether it ran",
	};
	size_t named = 0;
	ARRAY_EACH (requirement, requirements->list)
		if (requirement->outcome != REQUIRED_RAN && named++ < FAILURES_NAMED)
			TRY(ADD_FAILURE(verdict, err, "%s:%" PRIu64 ": %s is required, %s",
					requirements->path, requirement->line, requirement->name,
					complaints[requirement->outcome]));
	if (named <= FAILURES_NAMED)
		return OF_OK;
	return ADD_FAILURE(verdict, err, "%s: and %zu more; --format json lists them all",
			   requirements->path, named - FAILURES_NAMED);
}

static enum of_status judge_regressions(struct coverage_verdict *verdict,
					const struct coverage *coverage,
					const struct coverage_changes *changes, uint64_t most,
					struct of_error *err)
{
	if (changes->unverifiable)
		TRY(ADD_FAILURE(verdict, err,
				"%s: without its debug information, nothing shows that the inlined "
				"functions of the baseline still run",
				changes->unverifiable->title));
	size_t count = coverage_regression_count(changes);
	if (count <= most)
		return OF_OK;
	const coverage_function_list *lost = &changes->lists[CHANGE_NO_LONGER_COVERED];
	const char *path = changes->baseline->path;
	if (lost->count)
		TRY(ADD_FAILURE(verdict, err, "%s%s: no longer covered: %zu function%s, such as %s",
				path, changes->baseline_count > 1 ? " and the other baselines" : "",
				lost->count, plural(lost->count), lost->items[0]->function->name));
	ARRAY_EACH (module, changes->idle_modules)
		TRY(ADD_FAILURE(verdict, err, "%s: %s ran then, and no longer does", path,
				coverage->modules.items[*module].title));
	if (most)
		TRY(ADD_FAILURE(verdict, err,
				"%zu regressions are more than --max-regressions %" PRIu64, count,
				most));
	return flaky_lines_make(coverage, changes, &verdict->arena, &verdict->flaky_lines, err);
}

enum of_status coverage_judge(struct coverage_verdict *verdict,
			      const struct coverage_limits *limits, const struct coverage *coverage,
			      const struct coverage_changes *changes,
			      const struct requirements *requirements, struct of_error *err)
{
	verdict->has_gates = limits->limits_percent || limits->limits_regressions || requirements;
	if (!verdict->has_gates)
		return OF_OK;
	ARRAY_EACH (file, coverage->unreadable)
		TRY(ADD_FAILURE(
			verdict, err,
			"%s: cannot be counted, so no gate passes; do as its warning says, or "
			"leave it out with --exclude",
			file->path));
	TRY(judge_percent(verdict, &coverage->totals, limits->least_percent, err));
	if (requirements)
		TRY(judge_requirements(verdict, requirements, err));
	if (changes && limits->limits_regressions)
		TRY(judge_regressions(verdict, coverage, changes, limits->most_regressions, err));
	if (verdict->failures.count && coverage->totals.unknown)
		TRY(ADD_FAILURE(verdict, err,
				"%" PRIu64 " unknown function%s counted as not run; record with "
				"--inlined and without --skip to know",
				coverage->totals.unknown, plural(coverage->totals.unknown)));
	return OF_OK;
}
