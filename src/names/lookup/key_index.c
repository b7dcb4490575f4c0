#include "names/lookup/key_index.h"

#include <stdlib.h>

#include "base/digest.h"
#include "base/key_sort.h"
#include "names/symbol.h"

enum {
	PREFETCH_DISTANCE = 16
};

static enum of_status add_key(struct key_index *index, enum match_rule rule, uint32_t use,
			      struct of_error *err)
{
	const text_buffer *key = &index->keys.key;
	return key->count ? groups_add(&index->by_rule[rule], key->items, key->count, use, err)
			  : OF_OK;
}

static enum of_status add_forms(struct key_index *index, uint32_t use, struct of_error *err)
{
	struct short_forms *forms = &index->forms;
	short_forms_begin(forms, index->binary->uses[use].name, false);
	while (short_forms_next(forms)) {
		/* Only the key of a Rust name is sure to be rid of its hash. */
		bool is_rust_path = forms->is_whole && forms->name.language == LANGUAGE_RUST;
		TRY(is_rust_path ? key_make(&index->keys, RULE_RUST_HASH, forms->name.text, err)
				 : key_make(&index->keys, RULE_DEMANGLED, forms->form.items, err));
		TRY(groups_add(forms->is_whole ? &index->by_rule[RULE_DEMANGLED]
					       : &index->by_short_form,
			       index->keys.key.items, index->keys.key.count, use, err));
	}
	return forms->status == OF_OK ? OF_OK : FAIL_NO_MEMORY(err);
}

static enum of_status add_name(struct key_index *index, enum match_rule rule, uint32_t use,
			       struct of_error *err)
{
	if (rule == RULE_DEMANGLED)
		return add_forms(index, use, err);
	TRY(key_make(&index->keys, rule, index->binary->uses[use].name, err));
	return add_key(index, rule, use, err);
}

static uint32_t digest_of_scope(const char *name)
{
	size_t length;
	const char *scope = key_of_scope(name, &length);
	return digest_for_sorting(scope, length);
}

/* A name without a suffix is its own key, and the binary's index finds that. */
static enum of_status add_suffixed(struct key_index *index, uint32_t use, struct of_error *err)
{
	const char *name = index->binary->uses[use].name;
	if (!name_may_claim_role(name))
		return OF_OK;
	TRY(key_make_c_static(&index->keys, name, err));
	TRY(add_key(index, RULE_SUFFIX, use, err));
	TRY(key_make(&index->keys, RULE_SUFFIX, name, err));
	return text_equals(index->keys.key.items, name) ? OF_OK
							: add_key(index, RULE_SUFFIX, use, err);
}

/* No function becomes a stub, so a stub is found only by its own name. */
static bool is_stub(const struct binary *binary, uint32_t use)
{
	return binary->functions.items[binary->uses[use].function].kind == CODE_STUB &&
	       name_may_claim_role(binary->uses[use].name);
}

static bool is_mangled(const struct binary *binary, uint32_t use)
{
	if (use + PREFETCH_DISTANCE < binary->use_count)
		name_prefetch(binary->uses[use + PREFETCH_DISTANCE].name);
	return name_is_mangled(binary->uses[use].name);
}

/* Most of the cost is in fetching the names, and few have a suffix. */
static bool may_have_suffix(const struct binary *binary, uint32_t use)
{
	return !binary->may_have_suffix || binary->may_have_suffix[binary->uses[use].function];
}

static enum of_status build(struct key_index *index, enum match_rule rule, struct of_error *err)
{
	if (index->is_built[rule] || rule == RULE_NONE)
		return OF_OK;
	const struct binary *binary = index->binary;
	for (uint32_t use = 0; use < binary->use_count; use++) {
		bool is_wanted = rule == RULE_SUFFIX ? may_have_suffix(binary, use)
						     : is_mangled(binary, use);
		if (is_wanted && !is_stub(binary, use))
			TRY(rule == RULE_SUFFIX ? add_suffixed(index, use, err)
						: add_name(index, rule, use, err));
	}
	index->is_built[rule] = true;
	return OF_OK;
}

static enum of_status sort_by_scope(struct key_index *index, struct of_error *err)
{
	const struct binary *binary = index->binary;
	for (uint32_t use = 0; use < binary->use_count; use++) {
		const char *name = binary->uses[use].name;
		if (is_mangled(binary, use) && name[1] == 'Z' &&
		    !(may_have_suffix(binary, use) && is_stub(binary, use)))
			TRY(ARRAY_PUSH(index->scopes,
				       ((struct keyed_index){digest_of_scope(name), use}), err));
	}
	TRY(key_sort(index->scopes.items, index->scopes.count, err));
	return ALLOCATE(index->expanded_rules, index->scopes.count, err);
}

static enum of_status expand_scope(struct key_index *index, enum match_rule rule, uint32_t digest,
				   struct of_error *err)
{
	if (!index->expanded_rules)
		TRY(sort_by_scope(index, err));
	size_t count = index->scopes.count;
	size_t at = key_search(index->scopes.items, count, digest);
	if (at == count || index->scopes.items[at].key != digest ||
	    index->expanded_rules[at] & 1 << rule)
		return OF_OK;
	index->expanded_rules[at] |= 1 << rule;
	for (; at < count && index->scopes.items[at].key == digest; at++)
		TRY(add_name(index, rule, index->scopes.items[at].index, err));
	return OF_OK;
}

/* Indexes at least the names that can have the key of @name. Demangling all of them is slow. */
static enum of_status prepare(struct key_index *index, enum match_rule rule, const char *name,
			      struct of_error *err)
{
	if (rule == RULE_PARAMETERS)
		return expand_scope(index, rule, digest_of_scope(name), err);
	if (rule != RULE_DEMANGLED || name_looks_demangled(name))
		return build(index, rule, err);
	/* Profilers show `parse(int)` as `parse`, whose scope is `5parse`. */
	char length[32];
	TRY(key_make(&index->keys, rule, name, err));
	AUTO_FREE text_buffer scope = {0};
	TRY(text_append(&scope, length,
			snprintf(length, sizeof length, "%zu", index->keys.key.count), err));
	TRY(text_append(&scope, index->keys.key.items, index->keys.key.count, err));
	return expand_scope(index, rule, digest_for_sorting(scope.items, scope.count), err);
}

/* Leaves the key in index->keys. */
static enum of_status find_group(struct key_index *index, enum match_rule rule, const char *name,
				 uint32_t *group, struct of_error *err)
{
	TRY(prepare(index, rule, name, err));
	TRY(key_make(&index->keys, rule, name, err));
	*group = groups_find(&index->by_rule[rule], index->keys.key.items, index->keys.key.count);
	return OF_OK;
}

static int by_function(const void *left, const void *right)
{
	const struct name_use *a = *(const struct name_use *const *)left,
			      *b = *(const struct name_use *const *)right;
	return a->function != b->function ? COMPARE(a->function, b->function) : COMPARE(a, b);
}

enum of_status key_index_collect(struct key_index *index, enum match_rule rule, const char *name,
				 use_array *uses, struct of_error *err)
{
	const struct binary *binary = index->binary;
	const struct groups *groups = &index->by_rule[rule];
	const text_buffer *key = &index->keys.key;
	uint32_t group;
	TRY(find_group(index, rule, name, &group, err));
	if (rule == RULE_DEMANGLED && group == NO_INDEX) {
		groups = &index->by_short_form;
		group = groups_find(groups, key->items, key->count);
	}
	for (const struct group_link *link = groups_first(groups, group); link;
	     link = groups_next(groups, link))
		TRY(ARRAY_PUSH(*uses, &binary->uses[link->value], err));
	if (rule == RULE_NONE || rule == RULE_SUFFIX)
		for (const struct name_use *use = binary_find_name(binary, key->items); use;
		     use = binary_next_use(binary, use))
			TRY(ARRAY_PUSH(*uses, use, err));
	ARRAY_SORT(*uses, by_function);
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
	free(index->expanded_rules);
	groups_deinit(&index->by_short_form);
	short_forms_deinit(&index->forms);
	key_maker_deinit(&index->keys);
}
