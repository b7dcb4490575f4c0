#include "names/lookup/chooser.h"

#include <stdlib.h>

#include "base/digest.h"
#include "base/path.h"
#include "names/symbol.h"

enum trait {
	KIND,
	IS_CLONE,
	SOURCE, /* none, as of a global, counts too */
	NAMED_SOURCE,
	SIZE,
	ADDRESS,
	CODE,
	CALLEES,
	FAR_CALLEES,
	TRAIT_COUNT
};

#define BY(trait) (1U << (trait))
#define BY_ANY_CODE (BY(CODE) | BY(CALLEES) | BY(FAR_CALLEES))

/* The traits that must be equal, strongest evidence first. */
static const unsigned levels[] = {
	BY(KIND) | BY(FAR_CALLEES) | BY(SOURCE),
	BY(KIND) | BY(FAR_CALLEES),
	BY(KIND) | BY(CALLEES) | BY(SOURCE),
	BY(KIND) | BY(CALLEES),
	BY(KIND) | BY(CODE) | BY(SOURCE),
	BY(KIND) | BY(CODE),
	BY(KIND) | BY(SIZE) | BY(SOURCE) | BY(ADDRESS),
	BY(KIND) | BY(SIZE) | BY(SOURCE),
	BY(KIND) | BY(NAMED_SOURCE),
	BY(KIND) | BY(SIZE) | BY(ADDRESS), /* a listing of the same build */
	BY(KIND) | BY(SIZE),
	BY(KIND),
};

/* Last resorts, for a clone that is gone. Another old function may have taken over its work. */
#define OTHER_KIND_IN_SOURCE (BY(IS_CLONE) | BY(SOURCE))
#define OTHER_KIND BY(IS_CLONE)
#define WHOLE_SET 0U

struct traits {
	uint32_t set;
	unsigned known;
	uint64_t values[TRAIT_COUNT];
};

struct evidence {
	uint32_t set, level;
	uint64_t digest;
};

void chooser_init(struct chooser *chooser, const struct binary *binary,
		  const struct binary *old_binary)
{
	chooser->index.binary = chooser->prints.binary = binary;
	chooser->old.index.binary = chooser->old_prints.binary = old_binary;
	chooser->compares_code = old_binary && old_binary->machine == binary->machine &&
				 code_can_be_scanned(binary) && code_can_be_scanned(old_binary);
}

void chooser_deinit(struct chooser *chooser)
{
	key_index_deinit(&chooser->index);
	old_build_deinit(&chooser->old);
	fingerprints_deinit(&chooser->prints);
	fingerprints_deinit(&chooser->old_prints);
	id_table_deinit(&chooser->sets);
	id_table_deinit(&chooser->old_evidence);
	groups_deinit(&chooser->selections);
	free(chooser->choices.items);
	key_maker_deinit(&chooser->keys);
	arena_deinit(&chooser->arena);
}

static void set_trait(struct traits *traits, enum trait trait, uint64_t value)
{
	traits->known |= BY(trait);
	traits->values[trait] = value;
}

static struct traits plain_traits(uint32_t set, enum match_rule rule, const char *name,
				  const struct function *function)
{
	struct traits traits = {.set = set};
	struct parsed_name parsed = name_parse(name);
	set_trait(&traits, KIND, parsed.clone_kind);
	set_trait(&traits, IS_CLONE, traits.values[KIND] != 0);
	if (function->size)
		set_trait(&traits, SIZE, function->size);
	if (rule == RULE_NONE && function->address != NO_ADDRESS)
		set_trait(&traits, ADDRESS, function->address);
	/* Rust's "files" are units of code generation, which functions move between. */
	if (parsed.language == LANGUAGE_RUST || !(function->file || function->size))
		return traits;
	const char *file = function->file ? path_file_name(function->file) : "";
	set_trait(&traits, SOURCE, digest_add_bytes(0, file, strlen(file)));
	if (function->file || rule == RULE_NONE)
		set_trait(&traits, NAMED_SOURCE, traits.values[SOURCE]);
	return traits;
}

static enum of_status add_code(struct traits *traits, struct fingerprints *prints,
			       uint32_t function, struct of_error *err)
{
	traits->known |= BY_ANY_CODE;
	TRY(fingerprint_of(prints, function, 0, &traits->values[CODE], err));
	TRY(fingerprint_of(prints, function, 1, &traits->values[CALLEES], err));
	return fingerprint_of(prints, function, FINGERPRINT_DEPTH, &traits->values[FAR_CALLEES],
			      err);
}

static enum of_status traits_of_use(const struct chooser *chooser, struct fingerprints *prints,
				    uint32_t set, enum match_rule rule, const struct name_use *use,
				    struct traits *traits, struct of_error *err)
{
	*traits =
		plain_traits(set, rule, use->name, &prints->binary->functions.items[use->function]);
	return chooser->compares_code ? add_code(traits, prints, use->function, err) : OF_OK;
}

/* False if a trait that @level needs is not known. */
static bool evidence_at(const struct traits *traits, unsigned level, struct evidence *evidence)
{
	*evidence = (struct evidence){traits->set, level, 0};
	for (unsigned trait = 0; trait < TRAIT_COUNT; trait++)
		if (level & BY(trait))
			evidence->digest = digest_add(evidence->digest, traits->values[trait]);
	return (traits->known & level) == level;
}

/* Whether being equal in these traits says that two functions are the same one. */
static bool identifies(const struct chooser *chooser, unsigned level)
{
	return level & (chooser->compares_code ? BY_ANY_CODE : BY(SIZE));
}

static enum of_status note_old_sibling(struct chooser *chooser, const struct traits *traits,
				       struct of_error *err)
{
	for (size_t i = 0; i < COUNT_OF(levels); i++) {
		struct evidence evidence;
		uint32_t id;
		if (identifies(chooser, levels[i]) && evidence_at(traits, levels[i], &evidence))
			TRY(id_table_add(&chooser->old_evidence, &evidence, sizeof evidence, &id,
					 err));
	}
	return OF_OK;
}

/* Sets *@is_claimed, unless that is NULL, if an old sibling has the same evidence. */
static enum of_status index_by_evidence(struct chooser *chooser, const struct traits *traits,
					unsigned level, const struct name_use *use,
					bool *is_claimed, struct of_error *err)
{
	struct evidence evidence;
	if (!evidence_at(traits, level, &evidence))
		return OF_OK;
	if (is_claimed)
		*is_claimed = id_table_find(&chooser->old_evidence, &evidence, sizeof evidence) !=
			      NO_INDEX;
	return groups_add(&chooser->selections, &evidence, sizeof evidence,
			  use - chooser->index.binary->uses, err);
}

/* Once a function is known to be some old one, weaker evidence cannot make it another. */
static enum of_status index_sibling(struct chooser *chooser, const struct traits *traits,
				    const struct name_use *use, struct of_error *err)
{
	bool is_claimed = false;
	for (size_t i = 0; i < COUNT_OF(levels) && !is_claimed; i++)
		TRY(index_by_evidence(chooser, traits, levels[i], use, &is_claimed, err));
	TRY(index_by_evidence(chooser, traits, OTHER_KIND_IN_SOURCE, use, NULL, err));
	TRY(index_by_evidence(chooser, traits, OTHER_KIND, use, NULL, err));
	return index_by_evidence(chooser, traits, WHOLE_SET, use, NULL, err);
}

/* An instance or overload that both builds have under one name is not the repair of another. */
static enum of_status is_taken(struct chooser *chooser, enum match_rule rule, const char *name,
			       bool *out, struct of_error *err)
{
	*out = false;
	if (rule == RULE_RUST_HASH || rule == RULE_PARAMETERS)
		return old_build_has(&chooser->old, name, out, err);
	return rule == RULE_DEMANGLED ? old_build_lists(&chooser->old, name, out, err) : OF_OK;
}

static enum of_status note_old_siblings(struct chooser *chooser, const struct question *question,
					uint32_t set, struct of_error *err)
{
	enum match_rule rule = question->rule;
	if (!chooser->old.index.binary || rule == RULE_DEMANGLED)
		return OF_OK;
	AUTO_FREE use_array siblings = {0};
	TRY(key_index_collect(&chooser->old.index, rule, question->name, &siblings, err));
	ARRAY_EACH (use, siblings) {
		bool is_still_there = false;
		if (rule == RULE_RUST_HASH || rule == RULE_PARAMETERS)
			TRY(key_index_has_family(&chooser->index, (*use)->name, &is_still_there,
						 err));
		if (is_still_there)
			continue;
		struct traits traits;
		TRY(traits_of_use(chooser, &chooser->old_prints, set, rule, *use, &traits, err));
		TRY(note_old_sibling(chooser, &traits, err));
	}
	return OF_OK;
}

static enum of_status index_set(struct chooser *chooser, const struct question *question,
				uint32_t set, struct of_error *err)
{
	AUTO_FREE use_array siblings = {0};
	TRY(key_index_collect(&chooser->index, question->rule, question->name, &siblings, err));
	if (siblings.count)
		TRY(note_old_siblings(chooser, question, set, err));
	ARRAY_EACH (use, siblings) {
		bool taken;
		TRY(is_taken(chooser, question->rule, (*use)->name, &taken, err));
		/* `f` is short for `f(int) [clone .cold]` too, but means the function. */
		bool is_part =
			question->rule == RULE_DEMANGLED && name_parse((*use)->name).owner_length;
		if (taken || (is_part && !strstr(question->name, " [clone ")))
			continue;
		struct traits traits;
		TRY(traits_of_use(chooser, &chooser->prints, set, question->rule, *use, &traits,
				  err));
		TRY(index_sibling(chooser, &traits, *use, err));
	}
	return OF_OK;
}

/* *@set is NO_INDEX if the rule is not for such a name. */
static enum of_status find_set(struct chooser *chooser, const struct question *question,
			       uint32_t *set, struct of_error *err)
{
	text_buffer *key = &chooser->keys.key;
	*set = NO_INDEX;
	TRY(key_make(&chooser->keys, question->rule, question->name, err));
	if (!key->count)
		return OF_OK;
	TRY(text_append(key, &question->rule, sizeof question->rule, err));
	uint32_t known = chooser->sets.count;
	TRY(id_table_add(&chooser->sets, key->items, key->count, set, err));
	return *set < known ? OF_OK : index_set(chooser, question, *set, err);
}

static enum of_status find_overloads(struct chooser *chooser, uint32_t selection, bool *out,
				     struct of_error *err)
{
	AUTO_FREE text_buffer first = {0};
	const text_buffer *signature = &chooser->keys.key;
	for (const struct group_link *link = groups_first(&chooser->selections, selection);
	     link && !*out; link = groups_next(&chooser->selections, link)) {
		TRY(key_make_signature(&chooser->keys,
				       chooser->index.binary->uses[link->value].name, err));
		if (!first.items)
			TRY(text_append(&first, signature->items, signature->count, err));
		*out = first.count != signature->count ||
		       (first.count && memcmp(first.items, signature->items, first.count) != 0);
	}
	return OF_OK;
}

static enum of_status fill_choice(struct chooser *chooser, uint32_t selection,
				  struct choice *choice, struct of_error *err)
{
	AUTO_FREE index_array functions = {0};
	AUTO_FREE index_array originals = {0};
	for (const struct group_link *link = groups_first(&chooser->selections, selection); link;
	     link = groups_next(&chooser->selections, link)) {
		const struct name_use *use = &chooser->index.binary->uses[link->value];
		TRY(ARRAY_PUSH(functions, use->function, err));
		if (!name_parse(use->name).clone_kind)
			TRY(ARRAY_PUSH(originals, use->function, err));
		choice->has_versions |= strchr(use->name, '@') != NULL;
	}
	indexes_sort_distinct(&functions);
	indexes_sort_distinct(&originals);
	uint32_t *kept;
	TRY(ARENA_ALLOCATE(&chooser->arena, kept, functions.count, err));
	for (size_t i = 0; i < functions.count; i++)
		kept[i] = functions.items[i];
	choice->functions = kept;
	choice->count = functions.count;
	choice->originals = originals.count;
	return OF_OK;
}

static enum of_status select_at(struct chooser *chooser, enum match_rule rule,
				const struct traits *traits, unsigned level,
				const struct choice **out, struct of_error *err)
{
	struct evidence evidence;
	if (*out || !evidence_at(traits, level, &evidence))
		return OF_OK;
	uint32_t selection = groups_find(&chooser->selections, &evidence, sizeof evidence);
	if (selection == NO_INDEX)
		return OF_OK;
	TRY(ARRAY_EXTEND(chooser->choices, (size_t)selection + 1, err));
	if (!chooser->choices.items[selection]) {
		struct choice *choice;
		TRY(ARENA_ALLOCATE(&chooser->arena, choice, 1, err));
		*choice = (struct choice){.number = selection + 1, .by_code = level & BY_ANY_CODE};
		TRY(fill_choice(chooser, selection, choice, err));
		if (choice->count > 1 && (rule == RULE_PARAMETERS || rule == RULE_DEMANGLED))
			TRY(find_overloads(chooser, selection, &choice->has_overloads, err));
		chooser->choices.items[selection] = choice;
	}
	*out = chooser->choices.items[selection];
	return OF_OK;
}

/* A plain name means all its clones, but of its versions only the default, as a linker takes it. */
static enum of_status select_family(struct chooser *chooser, const struct traits *traits,
				    const struct choice **out, struct of_error *err)
{
	const struct choice *all = NULL;
	TRY(select_at(chooser, RULE_SUFFIX, traits, WHOLE_SET, &all, err));
	if (all && all->has_versions)
		TRY(select_at(chooser, RULE_SUFFIX, traits, BY(KIND), out, err));
	*out = *out ? *out : all;
	return OF_OK;
}

enum of_status chooser_ask(struct chooser *chooser, const struct question *question,
			   const struct choice **out, struct of_error *err)
{
	enum match_rule rule = question->rule;
	uint32_t set;
	*out = NULL;
	TRY(find_set(chooser, question, &set, err));
	if (set == NO_INDEX)
		return OF_OK;
	struct traits traits = plain_traits(set, rule, question->name, question->old);
	bool knows_only_name = !question->old->size && !question->old->file;
	if (knows_only_name && !question->same_kind_only && rule == RULE_SUFFIX &&
	    !strchr(question->name, '@'))
		return select_family(chooser, &traits, out, err);

	if (chooser->compares_code && question->old_index != NO_INDEX)
		TRY(add_code(&traits, &chooser->old_prints, question->old_index, err));
	for (size_t i = 0; i < COUNT_OF(levels); i++)
		TRY(select_at(chooser, rule, &traits, levels[i], out, err));
	if (question->same_kind_only)
		return OF_OK;
	/* A clone of another kind, or the original, now does the work. */
	traits.values[IS_CLONE] = !traits.values[IS_CLONE];
	TRY(select_at(chooser, rule, &traits, OTHER_KIND_IN_SOURCE, out, err));
	TRY(select_at(chooser, rule, &traits, OTHER_KIND, out, err));
	return traits.values[KIND] ? select_at(chooser, rule, &traits, WHOLE_SET, out, err) : OF_OK;
}

const uint32_t *choice_find(const struct choice *choice, uint32_t function)
{
	return bsearch(&function, choice->functions, choice->count, sizeof function,
		       compare_indexes);
}

enum of_status chooser_narrow(struct chooser *chooser, const struct choice **choice,
			      uint32_t function, struct of_error *err)
{
	const uint32_t *member = choice_find(*choice, function);
	if (!member)
		return OF_OK;
	struct choice *single;
	TRY(ARENA_ALLOCATE(&chooser->arena, single, 1, err));
	*single = (struct choice){.functions = member,
				  .count = 1,
				  .number = (uint64_t)NO_INDEX + 1 + function,
				  .by_code = true};
	*choice = single;
	return OF_OK;
}
