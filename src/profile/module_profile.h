/*
 * A profile seen from one binary: what ran, as indexes of that binary's functions. It is where a
 * trace meets a relinked or newer build, and what ordering, pages and coverage work on.
 */
#ifndef PROFILE_MODULE_PROFILE_H
#define PROFILE_MODULE_PROFILE_H

#include "names/lookup/match.h"
#include "profile/module_details.h"

struct module_run {
	const struct run_header *header;
	first_call_array calls; /* each function once; never a fragment or a stub */
};

struct module_profile {
	const struct binary *binary;
	bool binary_is_from_traces;    /* it holds only what ran, and its addresses mean nothing */
	ARRAY(struct module_run) runs; /* one for each run of the profile; some may be empty */
	size_t unmatched; /* functions of the module that ran, and that the binary lacks */
	struct module_details details; /* profile/watching.h draws conclusions from them */

	bool has_guesses;		 /* some name was repaired, or ambiguous */
	size_t unsure_namesakes;	 /* names that gave several functions, of which one ran */
	bool *module_is_chosen;		 /* by module of the catalog */
	struct index_span *symbol_spans; /* by symbol: its functions, in `targets` */
	index_array targets;
	struct binary *owned_binary;
};

struct module_choice {
	const struct binary *binary; /* in place of the user's, or NULL */
	/* With neither: open the module's own file, rather than make do with the traces. */
	bool needs_file;
	bool prefers_file; /* use it if it is still the build that was recorded */
	/* A few namesakes may count as run, if that saves reading the recorded build. */
	bool allows_a_few_namesakes;
	struct match_options matching;
	/* By module: the caller's own pick. Nothing need have run. */
	const bool *modules;
};

/*
 * Picks the module that the binary or the user's pattern stands for, or the only one, and
 * fills in a zeroed @view. The profile must outlive it. It fails if nothing in the binary ran.
 */
enum of_status module_profile_init(struct module_profile *view, struct profile *profile,
				   const struct module_choice *choice, struct of_error *err);
void module_profile_deinit(struct module_profile *view);

/* The functions that a symbol stands for: none if it is in another module, several if ambiguous. */
static inline const uint32_t *module_profile_functions(const struct module_profile *view,
						       uint32_t symbol, size_t *count)
{
	*count = view->symbol_spans[symbol].count;
	return *count ? view->targets.items + view->symbol_spans[symbol].first : NULL;
}

#endif
