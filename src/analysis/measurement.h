/* Starts of two builds compared: medians, their spread, and whether a difference is real. */
#ifndef ANALYSIS_MEASUREMENT_H
#define ANALYSIS_MEASUREMENT_H

#include "binary/binary.h"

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
	METRIC_COUNT,
};

struct start_sample {
	double values[METRIC_COUNT];
};

typedef ARRAY(struct start_sample) start_sample_array;

struct spread {
	double median, lower_quartile, upper_quartile;
};

enum verdict {
	VERDICT_SAME,
	VERDICT_BETTER,
	VERDICT_WORSE
};

struct comparison {
	struct spread builds[BUILD_COUNT];
	enum verdict verdict;
};

struct section_reads {
	const char *name;
	uint64_t size;		     /* in the second build */
	uint64_t bytes[BUILD_COUNT]; /* that a cold start brought into the page cache */
};

struct measurement {
	const char *paths[BUILD_COUNT];
	size_t runs;
	bool has_cold_starts;
	struct comparison results[START_KIND_COUNT][METRIC_COUNT];
	ARRAY(struct section_reads) sections; /* most read in the second build first */
	text_array advice;
	struct arena arena;
};

void measurement_deinit(struct measurement *measurement);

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

/* Shares out what a cold start of one build read among the sections of its file. */
enum of_status measurement_add_reads(struct measurement *measurement, int build,
				     const struct binary *layout, const struct residency *residency,
				     struct of_error *err);

/* Sorts the sections and draws the advice from them, once both builds are added. */
enum of_status measurement_advise(struct measurement *measurement, struct of_error *err);

bool measurement_has(const struct measurement *measurement, enum verdict verdict);

#endif
