/* The coverage of an earlier release, read back from its JSON. */
#ifndef ANALYSIS_COVERAGE_BASELINE_H
#define ANALYSIS_COVERAGE_BASELINE_H

#include "analysis/coverage/coverage.h"
#include "base/input.h"

#define COVERAGE_FORMAT "orderfile-coverage"
#define COVERAGE_FORMAT_VERSION 1
#define BASELINE_MODULE_LIMIT 10000

struct baseline_function {
	struct function function;
	struct coverage_function row; /* it points at `function`, and into baseline.modules */
};

struct baseline {
	const char *path;
	ARRAY(struct module) modules;		   /* without binaries */
	ARRAY(struct baseline_function) functions; /* by module, then by address */
	struct arena arena;
};

enum of_status baseline_read(const char *path, struct baseline **out, struct of_error *err);
enum of_status baseline_parse(struct input *input, struct baseline **out, struct of_error *err);
void baseline_free(struct baseline *baseline);
DEFINE_AUTO(baseline)

#endif
