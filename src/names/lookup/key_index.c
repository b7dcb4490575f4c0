#include "names/lookup/key_index.h"

#include <stdlib.h>

#include "base/digest.h"
#include "base/key_sort.h"
#include "names/symbol.h"

enum {
	PREFETCH_DISTANCE = 16
};

static enum of_status file_key(struct key_index *index, enum match_rule rule, uint32_t use,
			       struct of_error *err)
{
	const text_buffer *key = &index->keys.key;
	return key->count ? groups_add(&index->by_rule[rule], key->items, key->count, use, err)
			  : OF_OK;
}

static enum of_status file_name(struct key_index *index, enum match_rule rule, uint32_t use,
				struct of_error *err)
{
	TRY(key_make(&index->keys, rule, index->binary->uses[use].name, err));
	return file_key(index, rule, use, err);
}

static enum of_status file_demangled(struct key_index *index, uint32_t use, struct of_error *err)
{
	const char *name = index->binary->uses[use].name;
	TRY(key_make_demangled(&index->keys, name, DEMANGLE_USUAL, err));
	TRY(file_key(index, RULE_DEMANGLED, use, err));
	if (name_parse(name).language == LANGUAGE_RUST)
		return OF_OK;
	TRY(key_make_demangled(&index->keys, name, DEMANGLE_BARE, err));
	return file_key(index, RULE_DEMANGLED, use, err);
}

static uint32_t digest_of_scope(const char *name)
{
	size_t length;
	const char *scope = key_of_scope(name, &length);
	return digest_for_sorting(scope, length);
}

/* A name without a suffix is its own key, and the binary's index finds that. */
static enum of_status file_suffixed(struct key_index *index, uint32_t use, struct of_error *err)
{
	const char *name = index->binary->uses[use].name;
	if (!name_may_claim_role(name))
		return OF_OK;
	TRY(key_make_c_static(&index->keys, name, err));
	TRY(file_key(index, RULE_SUFFIX, use, err));
	TRY(key_make(&index->keys, RULE_SUFFIX, name, err));
	return text_equals(index->keys.key.items, name) ? OF_OK
							: file_key(index, RULE_SUFFIX, use, err);
}

static enum of_status file_use(struct key_index *index, enum match_rule rule, uint32_t use,
			       struct of_error *err)
{
	const char *name = index->binary->uses[use].name;
	if (rule == RULE_RUST_HASH)
		return name_parse(name).language == LANGUAGE_RUST ? file_name(index, rule, use, err)
								  : OF_OK;
	if (rule == RULE_DEMANGLED)
		return name_is_mangled(name) ? file_demangled(index, use, err) : OF_OK;
	/* Most of the cost is in fetching the names, so one pass serves suffixes and scopes. */
	if (text_after(name, "_Z"))
		TRY(ARRAY_PUSH(index->scopes, ((struct keyed_index){digest_of_scope(name), use}),
			       err));
	return file_suffixed(index, use, err);
}

/* No function becomes a stub, so a stub is found only by its own name. */
static bool is_stub(const struct binary *binary, uint32_t use)
{
	return name_may_claim_role(binary->uses[use].name) &&
	       binary->functions.items[binary->uses[use].function].kind == CODE_STUB;
}

static enum of_status build(struct key_index *index, enum match_rule rule, struct of_error *err)
{
	if (index->is_built[rule] || rule == RULE_NONE)
		return OF_OK;
	const struct binary *binary = index->binary;
	for (uint32_t use = 0; use < binary->use_count; use++) {
		if (use + PREFETCH_DISTANCE < binary->use_count)
			name_prefetch(binary->uses[use + PREFETCH_DISTANCE].name);
		if (!is_stub(binary, use))
			TRY(file_use(index, rule, use, err));
	}
	index->is_built[rule] = true;
	return OF_OK;
}

static enum of_status expand_scope(struct key_index *index, const char *name, struct of_error *err)
{
	TRY(build(index, RULE_SUFFIX, err));
	size_t count = index->scopes.count;
	if (!index->scope_is_expanded) {
		TRY(key_sort(index->scopes.items, count, err));
		TRY(ALLOCATE(index->scope_is_expanded, count, err));
	}
	uint32_t digest = digest_of_scope(name);
	size_t at = key_search(index->scopes.items, count, digest);
	if (at == count || index->scopes.items[at].key != digest || index->scope_is_expanded[at])
		return OF_OK;
	index->scope_is_expanded[at] = true;
	for (; at < count && index->scopes.items[at].key == digest; at++)
		TRY(file_name(index, RULE_PARAMETERS, index->scopes.items[at].index, err));
	return OF_OK;
}

/* Leaves the key in index->keys. */
static enum of_status find_group(struct key_index *index, enum match_rule rule, const char *name,
				 uint32_t *group, struct of_error *err)
{
	TRY(rule == RULE_PARAMETERS ? expand_scope(index, name, err) : build(index, rule, err));
	TRY(key_make(&index->keys, rule, name, err));
	*group = groups_find(&index->by_rule[rule], index->keys.key.items, index->keys.key.count);
	return OF_OK;
}

enum of_status key_index_collect(struct key_index *index, enum match_rule rule, const char *name,
				 use_array *uses, struct of_error *err)
{
	const struct binary *binary = index->binary;
	uint32_t group;
	TRY(find_group(index, rule, name, &group, err));
	for (const struct group_link *link = groups_first(&index->by_rule[rule], group); link;
	     link = groups_next(&index->by_rule[rule], link))
		TRY(ARRAY_PUSH(*uses, &binary->uses[link->value], err));
	if (rule != RULE_NONE && rule != RULE_SUFFIX)
		return OF_OK;
	for (const struct name_use *use = binary_find_name(binary, index->keys.key.items); use;
	     use = binary_next_use(binary, use))
		TRY(ARRAY_PUSH(*uses, use, err));
	return OF_OK;
}

enum of_status key_index_has_suffixed(struct key_index *index, const char *name, bool *out,
				      struct of_error *err)
{
	uint32_t group;
	TRY(find_group(index, RULE_SUFFIX, name, &group, err));
	*out = group != NO_INDEX;
	return OF_OK;
}

enum of_status key_index_has_family(struct key_index *index, const char *name, bool *out,
				    struct of_error *err)
{
	TRY(key_index_has_suffixed(index, name, out, err));
	*out = *out || binary_find_name(index->binary, index->keys.key.items);
	return OF_OK;
}

void key_index_deinit(struct key_index *index)
{
	for (size_t i = 0; i < COUNT_OF(index->by_rule); i++)
		groups_deinit(&index->by_rule[i]);
	free(index->scopes.items);
	free(index->scope_is_expanded);
	key_maker_deinit(&index->keys);
}
