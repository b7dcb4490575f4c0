/* The coverage of an earlier release, read back from its JSON. */
#ifndef ANALYSIS_COVERAGE_BASELINE_H
#define ANALYSIS_COVERAGE_BASELINE_H

#include "analysis/coverage/coverage.h"
#include "base/input.h"

#define COVERAGE_FORMAT "orderfile-coverage"
/* A reader of version 1 would take source functions for those of a binary. */
#define COVERAGE_VERSION_OF_BINARY_UNIT 1
#define COVERAGE_VERSION_OF_SOURCE_UNIT 2
#define BASELINE_MODULE_LIMIT 10000

struct baseline_module {
	struct module module; /* without a binary */
	bool ran_itself;
};

struct baseline_function {
	struct function function;
	struct coverage_function row; /* it points at `function`, and into baseline.modules */
};

struct baseline {
	const char *path;
	enum coverage_unit unit;
	ARRAY(struct baseline_module) modules;
	ARRAY(struct baseline_function) functions; /* in the order of coverage.functions */
	struct arena arena;
};

typedef ARRAY(struct baseline *) baseline_array;

enum of_status baseline_read(const char *path, struct baseline **out, struct of_error *err);
void baseline_free(struct baseline *baseline);
DEFINE_AUTO(baseline)

#endif
