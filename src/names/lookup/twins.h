/*
 * Tells twins apart by their callers. If a function has the same code in both builds, its third
 * call goes to the same function in both, whatever that is named and however many look like it.
 */
#ifndef NAMES_LOOKUP_TWINS_H
#define NAMES_LOOKUP_TWINS_H

#include "names/lookup/chooser.h"

/* Zeroed, it is ready. The first question follows the calls among the old build's `names`. */
struct twins {
	uint32_t *counterparts; /* by old function: one of the new binary, or a mark */
	index_array waiting;	/* old functions whose calls are still to be followed */
	address_array old_targets, new_targets;
};

/* The new binary's function for an old one, or NO_INDEX. The chooser must compare code. */
enum of_status twins_find(struct twins *twins, struct chooser *chooser, uint32_t old_function,
			  uint32_t *out, struct of_error *err);
void twins_deinit(struct twins *twins);

#endif
