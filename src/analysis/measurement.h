/* Starts of two builds compared: medians, their spread, and whether a difference is real. */
#ifndef ANALYSIS_MEASUREMENT_H
#define ANALYSIS_MEASUREMENT_H

#include "binary/binary.h"

#define MEASUREMENT_FORMAT "orderfile-measurement"
#define MEASUREMENT_FORMAT_VERSION 1
/* With fewer, no difference in time is beyond chance. */
#define FEWEST_RUNS_TO_JUDGE 5

enum {
	BEFORE,
	AFTER,
	BUILD_COUNT
};
enum start_kind {
	START_COLD,
	START_WARM,
	START_KIND_COUNT
};

enum metric {
	METRIC_MAJOR_FAULTS,
	METRIC_BYTES_READ,
	METRIC_RESIDENT_BYTES,
	METRIC_WALL_SECONDS,
	METRIC_CPU_SECONDS,
	/* See measurement_covers() for the rest. */
	METRIC_READY_SECONDS,
	METRIC_WORKLOAD_SECONDS,
	METRIC_PROPORTIONAL_BYTES,
	METRIC_PROPORTIONAL_CODE_BYTES,
	METRIC_COUNT,
};

struct start_sample {
	double values[METRIC_COUNT];
	size_t processes; /* the most that were seen at once */
	int crash_signal; /* of one of them, or 0 */
};

typedef ARRAY(struct start_sample) start_sample_array;

struct spread {
	double median, lower_quartile, upper_quartile;
};

enum verdict {
	VERDICT_SAME,
	VERDICT_BETTER,
	VERDICT_WORSE,
	VERDICT_UNDECIDED, /* the difference would matter, but these runs do not prove it */
};

struct comparison {
	struct spread builds[BUILD_COUNT];
	enum verdict verdict;
};

static inline bool comparison_suggests_loss(const struct comparison *result)
{
	return result->verdict != VERDICT_SAME &&
	       result->builds[AFTER].median > result->builds[BEFORE].median;
}

/* Of one file, or of the sections of one name in all files. */
struct reads {
	const char *name;
	uint64_t size;		     /* in the second build */
	uint64_t bytes[BUILD_COUNT]; /* that a cold start brought into the page cache */
};

typedef ARRAY(struct reads) reads_array;

/* What was run. The strings are the caller's. */
struct scenario {
	const char *const *arguments; /* ends with NULL */
	const char *ready, *workload; /* shell commands, or NULL */
	text_array cold_paths;
};

static inline bool scenario_is_server(const struct scenario *scenario)
{
	return scenario->ready || scenario->workload;
}

struct measurement {
	const char *paths[BUILD_COUNT];
	const char *build_ids[BUILD_COUNT]; /* of the file measured or a tree's program; or NULL */
	bool compares_trees;
	struct scenario scenario;
	size_t runs;
	bool has_cold_starts, has_proportional_memory;
	struct comparison results[START_KIND_COUNT][METRIC_COUNT];
	size_t processes[BUILD_COUNT];
	reads_array sections, files; /* most read in the second build first */
	uint64_t largest_code;	     /* the largest .text that the second build read from */
	/* What the second build read that ordering data, and splitting blocks, could reduce. */
	uint64_t scattered_data_bytes, splittable_code_bytes;
	text_array advice;
	struct arena arena;
};

void measurement_deinit(struct measurement *measurement);

bool measurement_covers(const struct measurement *measurement, enum metric metric);

/* Fills in the results for one kind of start, from equally many samples of each build. */
enum of_status measurement_compare(struct measurement *measurement, enum start_kind kind,
				   const start_sample_array samples[BUILD_COUNT],
				   struct of_error *err);

/* Which pages of a file are in the page cache. */
struct residency {
	uint64_t file_size, page_size;
	size_t page_count;
	unsigned char *pages; /* 0 or 1 */
};

/* Counts what a cold start of one build read of a file. @layout is NULL unless that is ELF. */
enum of_status measurement_add_reads(struct measurement *measurement, int build, const char *name,
				     const struct binary *layout, const struct residency *residency,
				     struct of_error *err);

/* Sorts the reads and draws the advice from them, once both builds are added. */
enum of_status measurement_advise(struct measurement *measurement, struct of_error *err);

bool measurement_has(const struct measurement *measurement, enum verdict verdict);

enum loss_finding {
	LOSS_NONE,
	LOSS_NOT_RULED_OUT,
	LOSS_PROVEN,
};

enum loss_finding measurement_find_loss(const struct measurement *measurement);

#endif
