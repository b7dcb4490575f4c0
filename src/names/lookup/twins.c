#include "names/lookup/twins.h"

#include <stdlib.h>

#include "names/symbol.h"

#define NOT_LISTED NO_INDEX
#define UNPAIRED (NO_INDEX - 1)
#define DISPUTED (NO_INDEX - 2) /* one function became several */

static enum of_status pair(struct twins *twins, uint32_t old, uint32_t new, struct of_error *err)
{
	if (old == NO_INDEX || new == NO_INDEX)
		return OF_OK;
	uint32_t *counterpart = &twins->counterparts[old];
	if (*counterpart == UNPAIRED) {
		*counterpart = new;
		return ARRAY_PUSH(twins->waiting, old, err);
	}
	if (*counterpart != NOT_LISTED && *counterpart != new)
		*counterpart = DISPUTED;
	return OF_OK;
}

/* Pairs a function if its name or its code leaves no choice. */
static enum of_status pair_if_sure(struct twins *twins, struct chooser *chooser,
				   const struct name_use *old, struct of_error *err)
{
	const struct binary *binary = chooser->index.binary;
	const struct name_use *use = binary_find_name(binary, old->name);
	if (use && !binary_next_use(binary, use) &&
	    !(name_parse(old->name).suffixes & SUFFIX_LINK_NUMBER) &&
	    !name_is_full_lto_file(binary->functions.items[use->function].file))
		return pair(twins, old->function, use->function, err);
	struct question question = {
		.rule = name_parse(old->name).language == LANGUAGE_RUST ? RULE_RUST_HASH
									: RULE_SUFFIX,
		.name = old->name,
		.old = &chooser->old.index.binary->functions.items[old->function],
		.old_index = old->function,
		.same_kind_only = true};
	const struct choice *choice;
	TRY(chooser_ask(chooser, &question, &choice, err));
	if (!choice && question.rule == RULE_SUFFIX) {
		question.rule = RULE_PARAMETERS;
		TRY(chooser_ask(chooser, &question, &choice, err));
	}
	return choice && choice->count == 1 ? pair(twins, old->function, choice->functions[0], err)
					    : OF_OK;
}

static enum of_status follow_calls(struct twins *twins, struct chooser *chooser, uint32_t old,
				   struct of_error *err)
{
	const struct binary *old_binary = chooser->old.index.binary,
			    *binary = chooser->index.binary;
	uint32_t new = twins->counterparts[old];
	if (new == DISPUTED)
		return OF_OK;
	uint64_t old_code, new_code;
	twins->old_targets.count = twins->new_targets.count = 0;
	TRY(code_scan(old_binary, &old_binary->functions.items[old], &old_code, &twins->old_targets,
		      err));
	TRY(code_scan(binary, &binary->functions.items[new], &new_code, &twins->new_targets, err));
	if (old_code != new_code || twins->old_targets.count != twins->new_targets.count)
		return OF_OK;
	for (size_t i = 0; i < twins->old_targets.count; i++)
		TRY(pair(twins,
			 fingerprints_callee(&chooser->old_prints, twins->old_targets.items[i]),
			 fingerprints_callee(&chooser->prints, twins->new_targets.items[i]), err));
	return OF_OK;
}

static enum of_status pair_all(struct twins *twins, struct chooser *chooser, struct of_error *err)
{
	const struct binary *old_binary = chooser->old.index.binary;
	TRY(ALLOCATE(twins->counterparts, old_binary->functions.count, err));
	for (size_t i = 0; i < old_binary->functions.count; i++)
		twins->counterparts[i] = NOT_LISTED;
	AUTO_FREE bool *is_done = NULL;
	TRY(ALLOCATE(is_done, old_binary->use_count, err));
	ARRAY_EACH (listed, chooser->old.names) {
		for (const struct name_use *use = binary_find_name(old_binary, listed->name);
		     use && !is_done[use - old_binary->uses];
		     use = binary_next_use(old_binary, use)) {
			is_done[use - old_binary->uses] = true;
			if (twins->counterparts[use->function] == NOT_LISTED)
				twins->counterparts[use->function] = UNPAIRED;
			TRY(pair_if_sure(twins, chooser, use, err));
		}
	}
	for (size_t i = 0; i < twins->waiting.count; i++)
		TRY(follow_calls(twins, chooser, twins->waiting.items[i], err));
	return OF_OK;
}

enum of_status twins_find(struct twins *twins, struct chooser *chooser, uint32_t old_function,
			  uint32_t *out, struct of_error *err)
{
	if (!twins->counterparts)
		TRY(pair_all(twins, chooser, err));
	uint32_t counterpart = twins->counterparts[old_function];
	*out = counterpart < DISPUTED ? counterpart : NO_INDEX;
	return OF_OK;
}

void twins_deinit(struct twins *twins)
{
	free(twins->counterparts);
	free(twins->waiting.items);
	free(twins->old_targets.items);
	free(twins->new_targets.items);
}
