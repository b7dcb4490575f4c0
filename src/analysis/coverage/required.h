/* A list of functions that must have run. */
#ifndef ANALYSIS_COVERAGE_REQUIRED_H
#define ANALYSIS_COVERAGE_REQUIRED_H

#include "analysis/coverage/coverage.h"
#include "order/listed_names.h"

enum requirement_outcome {
	REQUIRED_IS_MISSING,
	REQUIRED_NEVER_RAN,
	REQUIRED_IS_UNKNOWN,
	REQUIRED_RAN,
};

struct requirement {
	const char *name; /* without its section prefix */
	uint64_t line;
	enum requirement_outcome outcome;
};

struct requirements {
	const char *path;
	ARRAY(struct requirement) list; /* each name once */
	size_t unmet;
	struct order *file;
	struct listed_names names;
};

/* Fills in zeroed @requirements from a file with a name on each line. */
enum of_status requirements_read(struct requirements *requirements, const char *path,
				 struct of_error *err);
/* Makes the list and its outcomes, from all functions of the modules, filtered or not. */
enum of_status requirements_check(struct requirements *requirements,
				  const struct coverage *coverage, struct of_error *err);
void requirements_deinit(struct requirements *requirements);

#endif
