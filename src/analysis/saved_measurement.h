/* The result of `measure`, read back from its JSON. */
#ifndef ANALYSIS_SAVED_MEASUREMENT_H
#define ANALYSIS_SAVED_MEASUREMENT_H

#include "analysis/measurement.h"
#include "base/input.h"

/* The texts are the JSON's own keys and values, as doc/reference/measuring.md lists them. */
struct saved_figure {
	const char *start, *metric, *change;
	struct spread builds[BUILD_COUNT];
};

struct saved_measurement {
	const char *path;
	const char *builds[BUILD_COUNT], *build_ids[BUILD_COUNT]; /* an id may be NULL */
	const char *result;
	double runs;
	ARRAY(struct saved_figure) figures;
	text_array advice;

	struct json_t *document; /* it holds the texts */
};

/* Each fills in a zeroed @saved, which borrows @path. */
enum of_status saved_measurement_parse(struct saved_measurement *saved, const char *path,
				       struct input *input, struct of_error *err);
enum of_status saved_measurement_read(struct saved_measurement *saved, const char *path,
				      struct of_error *err);
void saved_measurement_deinit(struct saved_measurement *saved);

#endif
