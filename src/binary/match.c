#include "binary/match.h"

#include <stdlib.h>

#include "base/text.h"

struct matcher {
	const struct binary *binary;
	struct match_options options;
	index_array found;
	text_array old_names;
};

enum of_status matcher_create(const struct binary *binary, const struct match_options *options,
			      struct matcher **out, struct of_error *err)
{
	TRY(ALLOCATE(*out, 1, err));
	**out = (struct matcher){.binary = binary, .options = *options};
	return OF_OK;
}

void matcher_free(struct matcher *matcher)
{
	if (!matcher)
		return;
	free(matcher->found.items);
	free(matcher->old_names.items);
	free(matcher);
}

static unsigned likeness(const struct function *wanted, const struct function *candidate)
{
	bool same_file = wanted->file && text_equals(wanted->file, candidate->file);
	bool both_global = !wanted->file && !candidate->file && wanted->size;
	bool same_size = wanted->size == candidate->size;
	return 4 * (same_file || both_global) + 2 * same_size +
	       (same_size && wanted->address == candidate->address);
}

static enum of_status add_likest(struct matcher *matcher, const struct function *wanted,
				 const char *name, struct of_error *err)
{
	const struct binary *binary = matcher->binary;
	size_t start = matcher->found.count;
	unsigned best = 0;
	for (const struct name_use *use = binary_find_name(binary, name); use;
	     use = binary_next_use(binary, use)) {
		unsigned score = likeness(wanted, &binary->functions.items[use->function]);
		if (score > best) {
			best = score;
			matcher->found.count = start;
		}
		if (score == best)
			TRY(ARRAY_PUSH(matcher->found, use->function, err));
	}
	return OF_OK;
}

static int by_index(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void indexes_sort_distinct(index_array *indexes)
{
	ARRAY_SORT(*indexes, by_index);
	size_t kept = 0;
	ARRAY_EACH (index, *indexes)
		if (!kept || indexes->items[kept - 1] != *index)
			indexes->items[kept++] = *index;
	indexes->count = kept;
}

enum of_status matcher_find(struct matcher *matcher, const struct function *wanted,
			    struct match *out, struct of_error *err)
{
	matcher->found.count = 0;
	/* Every alias counts: what one build folded together, another may keep apart. */
	for (uint32_t i = 0; i < wanted->alias_count; i++)
		TRY(add_likest(matcher, wanted, wanted->aliases[i], err));
	indexes_sort_distinct(&matcher->found);
	*out = (struct match){matcher->found.count ? MATCH_EXACT : MATCH_GONE, matcher->found.items,
			      matcher->found.count, RULE_NONE, 0};
	return OF_OK;
}

enum of_status matcher_add_old(struct matcher *matcher, const struct function *function,
			       struct of_error *err)
{
	for (uint32_t i = 0; i < function->alias_count; i++)
		TRY(ARRAY_PUSH(matcher->old_names, function->aliases[i], err));
	return OF_OK;
}

enum of_status matcher_find_name(struct matcher *matcher, const char *name, struct match *out,
				 struct of_error *err)
{
	struct function wanted = {
		.address = NO_ADDRESS, .name = name, .aliases = &name, .alias_count = 1};
	return matcher_find(matcher, &wanted, out, err);
}

const char *match_outcome_name(enum match_outcome outcome)
{
	static const char *const names[] = {"exact", "repaired", "ambiguous", "gone"};
	return names[outcome];
}

const char *match_rule_name(enum match_rule rule)
{
	static const char *const names[] = {NULL,	 "suffix",     "version",
					    "rust_hash", "parameters", "demangled"};
	return names[rule];
}
