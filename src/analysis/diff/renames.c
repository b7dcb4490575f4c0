/* Finds the removed names that are added ones under another suffix, hash or parameter list. */
#include "analysis/diff/steps.h"
#include "base/groups.h"
#include "names/lookup/keys.h"

enum {
	/* More candidates than this are no answer, and are paired in the order of the files. */
	MOST_CANDIDATES = 8
};

static void pair(struct pairing *pairing, uint32_t in_old, uint32_t in_new, enum match_rule rule)
{
	pairing->new_of_old[in_old] = in_new;
	pairing->old_of_new[in_new] = in_old;
	pairing->rules[in_new] = rule;
}

static bool binary_has(const struct binary *binary, const char *name)
{
	return binary && binary_find_name(binary, name);
}

static uint32_t find_added(const struct pairing *pairing, const struct match *match)
{
	for (size_t i = 0; i < match->count; i++) {
		const struct function *function =
			&pairing->options->new_binary->functions.items[match->functions[i]];
		for (uint32_t j = 0; j < function->alias_count && j < MOST_CANDIDATES; j++) {
			uint32_t in_new =
				listed_names_find(pairing->new_names, function->aliases[j]);
			if (in_new != NO_INDEX && pairing->old_of_new[in_new] == NO_INDEX)
				return in_new;
		}
	}
	return NO_INDEX;
}

static enum of_status pair_by_binaries(struct pairing *pairing, struct of_error *err)
{
	const struct diff_options *options = pairing->options;
	AUTO(matcher) struct matcher *matcher = NULL;
	TRY(matcher_create(options->new_binary,
			   &(struct match_options){.old_binary = options->old_binary}, &matcher,
			   err));
	ARRAY_EACH (listed, pairing->old_names->list)
		TRY(matcher_add_old_name(matcher, listed->name, err));
	for (uint32_t in_old = 0; in_old < pairing->old_names->list.count; in_old++) {
		if (pairing->new_of_old[in_old] != NO_INDEX)
			continue;
		struct match match;
		TRY(matcher_find_name(matcher, pairing->old_names->list.items[in_old].name, &match,
				      err));
		bool is_answer = match.rule != RULE_NONE && match.count <= MOST_CANDIDATES;
		uint32_t in_new = is_answer ? find_added(pairing, &match) : NO_INDEX;
		if (in_new != NO_INDEX)
			pair(pairing, in_old, in_new, match.rule);
	}
	return OF_OK;
}

/* Files the added names under their keys. The first in the file comes first in its group. */
static enum of_status group_added(const struct pairing *pairing, enum match_rule rule,
				  struct key_maker *keys, struct groups *added,
				  struct of_error *err)
{
	for (uint32_t in_new = pairing->new_names->list.count; in_new-- > 0;) {
		const char *name = pairing->new_names->list.items[in_new].name;
		if (pairing->old_of_new[in_new] != NO_INDEX ||
		    binary_has(pairing->options->old_binary, name))
			continue;
		TRY(key_make(keys, rule, name, err));
		if (keys->key.count)
			TRY(groups_add(added, keys->key.items, keys->key.count, in_new, err));
	}
	return OF_OK;
}

static enum of_status pair_by_key(struct pairing *pairing, enum match_rule rule,
				  struct of_error *err)
{
	SCOPED(key_maker) struct key_maker keys = {0};
	SCOPED(groups) struct groups added = {0};
	TRY(group_added(pairing, rule, &keys, &added, err));
	for (uint32_t in_old = 0; added.links.count && in_old < pairing->old_names->list.count;
	     in_old++) {
		const char *name = pairing->old_names->list.items[in_old].name;
		if (pairing->new_of_old[in_old] != NO_INDEX ||
		    binary_has(pairing->options->new_binary, name))
			continue;
		TRY(key_make(&keys, rule, name, err));
		uint32_t in_new =
			groups_take(&added, groups_find(&added, keys.key.items, keys.key.count));
		if (in_new != NO_INDEX)
			pair(pairing, in_old, in_new, rule);
	}
	return OF_OK;
}

/* The same place: after the same name, before the same name, or at the same end of the file. */
static uint32_t added_in_place_of(const struct pairing *pairing, uint32_t in_old, int step)
{
	size_t old_count = pairing->old_names->list.count,
	       new_count = pairing->new_names->list.count;
	uint32_t neighbour = in_old - step, in_new = step > 0 ? 0 : new_count - 1;
	if (neighbour < old_count) {
		if (pairing->new_of_old[neighbour] == NO_INDEX)
			return NO_INDEX;
		in_new = pairing->new_of_old[neighbour] + step;
	}
	return in_new < new_count && pairing->old_of_new[in_new] == NO_INDEX ? in_new : NO_INDEX;
}

static enum of_status are_overloads(struct key_maker keys[2], const char *a, const char *b,
				    bool *out, struct of_error *err)
{
	*out = false;
	if (!text_after(a, "_Z") || !text_after(b, "_Z"))
		return OF_OK;
	TRY(key_make(&keys[0], RULE_PARAMETERS, a, err));
	TRY(key_make(&keys[1], RULE_PARAMETERS, b, err));
	*out = keys[0].key.count && keys[1].key.count &&
	       text_equals(keys[0].key.items, keys[1].key.items);
	return OF_OK;
}

/* With no binary, nothing else tells a changed function from another overload that now runs. */
static enum of_status pair_overloads_by_place(struct pairing *pairing, struct key_maker keys[2],
					      int step, struct of_error *err)
{
	size_t count = pairing->old_names->list.count;
	for (uint32_t in_old = step > 0 ? 0 : count - 1; in_old < count; in_old += step) {
		uint32_t in_new = pairing->new_of_old[in_old] == NO_INDEX
					  ? added_in_place_of(pairing, in_old, step)
					  : NO_INDEX;
		if (in_new == NO_INDEX)
			continue;
		const char *new_name = pairing->new_names->list.items[in_new].name;
		bool overloads;
		TRY(are_overloads(keys, pairing->old_names->list.items[in_old].name, new_name,
				  &overloads, err));
		if (overloads && !binary_has(pairing->options->old_binary, new_name))
			pair(pairing, in_old, in_new, RULE_PARAMETERS);
	}
	return OF_OK;
}

enum of_status diff_pair_renamed(struct pairing *pairing, struct of_error *err)
{
	if (pairing->options->new_binary)
		TRY(pair_by_binaries(pairing, err));
	TRY(pair_by_key(pairing, RULE_SUFFIX, err));
	TRY(pair_by_key(pairing, RULE_RUST_HASH, err));
	if (pairing->options->new_binary)
		return OF_OK;
	struct key_maker keys[2] = {0};
	enum of_status status = pair_overloads_by_place(pairing, keys, 1, err);
	if (status == OF_OK)
		status = pair_overloads_by_place(pairing, keys, -1, err);
	key_maker_deinit(&keys[0]);
	key_maker_deinit(&keys[1]);
	return status;
}
