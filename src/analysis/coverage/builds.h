/* The builds that the traces show running, each with its file if that is still to be had. */
#ifndef ANALYSIS_COVERAGE_BUILDS_H
#define ANALYSIS_COVERAGE_BUILDS_H

#include "analysis/coverage/remap.h"
#include "profile/profile.h"

/* The modules of the traces that have one build id, or a module that has none. */
struct recorded_build {
	const struct module *module; /* the first */
	index_array modules;
	index_array symbols; /* those that ran */
	bool is_covered;     /* it counts as one of the covered files; the rest are test programs */
	/* A covered file of its name that it may have been linked again into; or NULL. */
	const struct binary *relinked_as;

	bool was_opened;
	const struct binary *binary; /* NULL if the file is gone, stripped or another build */
	const struct source_position *sources;
};

struct recorded_builds {
	struct profile *profile;
	ARRAY(struct recorded_build) list;
	uint32_t *by_module; /* NO_INDEX if nothing ran in it, or it has no file */
	struct arena arena;
};

/* Fills in zeroed @builds with those that match @pattern, which may be NULL. It opens no file. */
enum of_status recorded_builds_init(struct recorded_builds *builds, struct profile *profile,
				    const char *pattern, struct of_error *err);
void recorded_builds_deinit(struct recorded_builds *builds);

/* NULL if the module is in none. */
struct recorded_build *recorded_build_of(const struct recorded_builds *builds, uint32_t module);

/* Sets build->binary. A file that is of no use is no failure. */
enum of_status recorded_build_open(struct recorded_builds *builds, struct recorded_build *build,
				   struct of_error *err);
/* Also sets build->sources, if there is a binary. */
enum of_status recorded_build_read_sources(struct recorded_builds *builds,
					   struct recorded_build *build,
					   const struct path_remaps *remaps, struct of_error *err);

/* The function of build->binary that @symbol is, or NO_INDEX. */
uint32_t recorded_build_function(const struct recorded_builds *builds,
				 const struct recorded_build *build, uint32_t symbol);

#endif
