/*
 * The one look-up from a name to the functions of a binary.
 *
 * A question is a name, with whatever else is known of the function that had it: a size, a source
 * file, its code in the old binary. Each alias is asked separately, in three steps.
 *
 * 1. The binary has the name. That is the answer, unless there is evidence that the name now
 *    belongs to another function. See check_source() and check_number().
 * 2. Otherwise the rules are tried in turn. A rule reduces names to keys (keys.c), and the
 *    functions with the question's key are siblings (key_index.c).
 * 3. Among siblings the strongest evidence decides (chooser.c): code (fingerprint.c), callers
 *    (twins.c), size, source file. What nothing tells apart is ambiguous, and is given together.
 *
 * answers.c then joins what the aliases gave. Nothing is indexed until a question needs it.
 */
#include "names/lookup/match.h"

#include <stdlib.h>

#include "names/lookup/answers.h"
#include "names/lookup/twins.h"
#include "names/symbol.h"

struct matcher {
	const struct binary *binary;
	struct match_options options;
	struct chooser chooser;
	struct twins twins;
	struct id_table source_files; /* filled when it is first needed */
	struct answers answers;
	text_buffer respelled;
};

enum of_status matcher_create(const struct binary *binary, const struct match_options *options,
			      struct matcher **out, struct of_error *err)
{
	TRY(ALLOCATE(*out, 1, err));
	**out = (struct matcher){
		.binary = binary, .options = *options, .source_files.borrows_keys = true};
	chooser_init(&(*out)->chooser, binary, options->old_binary);
	return OF_OK;
}

void matcher_free(struct matcher *matcher)
{
	if (!matcher)
		return;
	chooser_deinit(&matcher->chooser);
	twins_deinit(&matcher->twins);
	id_table_deinit(&matcher->source_files);
	answers_deinit(&matcher->answers);
	free(matcher->respelled.items);
	free(matcher);
}

enum of_status matcher_add_old(struct matcher *matcher, const struct function *function,
			       struct of_error *err)
{
	for (uint32_t i = 0; i < function->alias_count; i++)
		TRY(ARRAY_PUSH(matcher->chooser.old.names,
			       ((struct old_name){function->aliases[i], function->size}), err));
	return OF_OK;
}

enum of_status matcher_add_old_name(struct matcher *matcher, const char *name, struct of_error *err)
{
	return ARRAY_PUSH(matcher->chooser.old.names, ((struct old_name){.name = name}), err);
}

static enum of_status ask(struct matcher *matcher, struct question question, enum match_rule rule,
			  struct answer *answer, struct of_error *err)
{
	const struct choice *choice;
	question.rule = rule;
	TRY(chooser_ask(&matcher->chooser, &question, &choice, err));
	if (!choice)
		return OF_OK;
	if (choice->count > 1 && choice->by_code) {
		uint32_t counterpart;
		TRY(twins_find(&matcher->twins, &matcher->chooser, question.old_index, &counterpart,
			       err));
		TRY(chooser_narrow(&matcher->chooser, &choice, counterpart, err));
	}
	*answer = (struct answer){choice->originals > 1 ? MATCH_AMBIGUOUS : MATCH_REPAIRED, rule,
				  choice, NULL};
	if (rule == RULE_SUFFIX && (choice->has_versions || strchr(question.name, '@')))
		answer->rule = RULE_VERSION;
	if (rule == RULE_PARAMETERS)
		answer->outcome = choice->has_overloads ? MATCH_AMBIGUOUS : MATCH_REPAIRED;
	if ((choice->has_overloads && !matcher->options.as_typed) ||
	    (strchr(question.name, '@') && choice->count > 1))
		*answer = (struct answer){.outcome = MATCH_AMBIGUOUS, .rule = answer->rule};
	return OF_OK;
}

static bool has_link_number(const char *name)
{
	return name_parse(name).suffixes & SUFFIX_LINK_NUMBER;
}

static bool numbers_have_moved(struct matcher *matcher)
{
	return old_build_has_other_numbers(&matcher->chooser.old, matcher->binary);
}

/* Another source file and another size: probably another static of the same name. */
static bool looks_like_namesake(const struct function *old, const struct function *holder)
{
	return old->file && holder->file && old->size && old->size != holder->size &&
	       !text_equals(old->file, holder->file);
}

/*
 * Whether an exact name is worth doubting. It takes a rival, which is a function with the same stem
 * and a suffix, and evidence to judge by. With a size alone, an equal size settles the matter,
 * unless this link has dealt the numbers out anew.
 */
static enum of_status may_be_renumbered(struct matcher *matcher, const struct question *question,
					const struct function *holder, bool *out,
					struct of_error *err)
{
	const char *name = question->name;
	*out = false;
	if (matcher->options.exact_only || !question->old->size ||
	    name_parse(name).language == LANGUAGE_RUST)
		return OF_OK;
	bool size_agrees = question->old_index == NO_INDEX && question->old->size == holder->size;
	if (size_agrees && !(has_link_number(name) && numbers_have_moved(matcher)))
		return OF_OK;
	return key_index_has_suffixed(&matcher->chooser.index, name, out, err);
}

/*
 * LTO tells clashing statics apart by a number in link order, and may leave one of them without. So
 * `f.lto_priv.0`, or `f`, can be in both builds and mean two functions. The chooser is asked which
 * sibling fits best. Its choice replaces the holder of the name:
 *
 *   if it leaves the holder out    and rests on code, or the name is one that compilers deal out
 *   if it has others besides       and the numbers are known to have moved
 *   in either case                 if the holder looks like a namesake
 */
static enum of_status check_number(struct matcher *matcher, struct question question,
				   uint32_t holder, struct answer *answer, struct of_error *err)
{
	const struct function *held = &matcher->binary->functions.items[holder];
	bool in_doubt;
	TRY(may_be_renumbered(matcher, &question, held, &in_doubt, err));
	struct answer rival = {0};
	question.same_kind_only = true;
	if (in_doubt)
		TRY(ask(matcher, question, RULE_SUFFIX, &rival, err));
	const struct choice *choice = rival.choice;
	bool has_holder = choice && choice_find(choice, holder);
	if (!choice || (has_holder && choice->count == 1))
		return OF_OK;
	bool is_numbered =
		has_link_number(question.name) || name_is_full_lto_file(question.old->file);
	if (looks_like_namesake(question.old, held) ||
	    (has_holder ? is_numbered && numbers_have_moved(matcher)
			: choice->by_code || is_numbered || name_parse(question.name).suffixes))
		*answer = rival;
	return OF_OK;
}

/* A static that was inlined or removed is not the one that another source file still has. */
static enum of_status check_source(struct matcher *matcher, const struct question *question,
				   const struct function *holder, struct answer *answer,
				   struct of_error *err)
{
	const struct function *old = question->old;
	if (!looks_like_namesake(old, holder) ||
	    name_parse(question->name).language == LANGUAGE_RUST)
		return OF_OK;
	struct id_table *files = &matcher->source_files;
	uint32_t id;
	if (!files->count)
		ARRAY_EACH (function, matcher->binary->functions)
			if (function->file)
				TRY(id_table_add_text(files, function->file, &id, err));
	if (id_table_find_text(files, old->file) != NO_INDEX)
		*answer = (struct answer){.outcome = MATCH_GONE};
	return OF_OK;
}

static enum of_status find_exact(struct matcher *matcher, const struct question *question,
				 bool means_all, struct answer *answer, struct of_error *err)
{
	const struct binary *binary = matcher->binary;
	const struct name_use *use = binary_find_name(binary, question->name);
	if (!use)
		return OF_OK;
	*answer = (struct answer){.outcome = MATCH_EXACT, .uses = use};
	if (!binary_next_use(binary, use)) {
		if (!means_all)
			TRY(check_source(matcher, question, &binary->functions.items[use->function],
					 answer, err));
		return check_number(matcher, *question, use->function, answer, err);
	}
	if (means_all)
		return OF_OK;
	*answer = (struct answer){.outcome = MATCH_GONE};
	TRY(ask(matcher, *question, RULE_NONE, answer, err));
	if (answer->choice)
		answer->outcome = MATCH_EXACT;
	return OF_OK;
}

/* Tools disagree on `f@V1` and `f@@V1`. */
static enum of_status find_version(struct matcher *matcher, const char *name, struct answer *answer,
				   struct of_error *err)
{
	const char *at = strchr(name, '@'), *version = at + strspn(at, "@");
	text_buffer *other = &matcher->respelled;
	other->count = 0;
	TRY(text_append(other, name, at - name, err));
	TRY(text_append(other, "@@", version - at == 1 ? 2 : 1, err));
	TRY(text_append_string(other, version, err));
	const struct name_use *use = binary_find_name(matcher->binary, other->items);
	if (use)
		*answer = (struct answer){MATCH_REPAIRED, RULE_VERSION, NULL, use};
	return OF_OK;
}

static enum of_status find_demangled(struct matcher *matcher, const struct question *question,
				     struct answer *answer, struct of_error *err)
{
	/* Only a real symbol is in the old binary, or has a source file or a suffix. */
	bool is_symbol = question->old_index != NO_INDEX ||
			 (!name_looks_demangled(question->name) &&
			  (question->old->file || strpbrk(question->name, ".@")));
	return is_symbol ? OF_OK : ask(matcher, *question, RULE_DEMANGLED, answer, err);
}

/* Without the old binary, an overload of a very different size is more likely another function. */
static enum of_status find_overload(struct matcher *matcher, const struct question *question,
				    struct answer *answer, struct of_error *err)
{
	TRY(ask(matcher, *question, RULE_PARAMETERS, answer, err));
	uint64_t old_size = question->old->size;
	if (!answer->choice || !old_size || question->old_index != NO_INDEX)
		return OF_OK;
	const uint64_t slack = 32;
	uint64_t size = matcher->binary->functions.items[answer->choice->functions[0]].size;
	if (size / 2 > old_size + slack || old_size / 2 > size + slack)
		*answer = (struct answer){.outcome = MATCH_GONE};
	return OF_OK;
}

/* The build may have been made without -funique-internal-linkage-names. */
static enum of_status find_c_static(struct matcher *matcher, struct question question,
				    struct answer *answer, struct of_error *err)
{
	struct parsed_name name = name_parse(question.name);
	size_t length;
	const char *plain = name_of_c_static(&name, &length);
	if (!plain)
		return OF_OK;
	matcher->respelled.count = 0;
	TRY(text_append(&matcher->respelled, plain, length, err));
	TRY(text_append_string(&matcher->respelled, name.text + name.stem_length, err));
	question.name = matcher->respelled.items;
	return ask(matcher, question, RULE_SUFFIX, answer, err);
}

static enum of_status repair(struct matcher *matcher, const struct question *question,
			     struct answer *answer, struct of_error *err)
{
	const char *name = question->name;
	if (text_ends_with(name, "@plt"))
		return OF_OK;
	if (strchr(name, '@'))
		TRY(find_version(matcher, name, answer, err));
	if (answer->outcome == MATCH_GONE)
		TRY(ask(matcher, *question, RULE_SUFFIX, answer, err));
	if (answer->outcome == MATCH_GONE)
		TRY(find_c_static(matcher, *question, answer, err));
	if (answer->outcome != MATCH_GONE)
		return OF_OK;
	switch (name_parse(name).language) {
	case LANGUAGE_RUST:
		return ask(matcher, *question, RULE_RUST_HASH, answer, err);
	case LANGUAGE_CPP:
		return matcher->options.as_typed ? OF_OK
						 : find_overload(matcher, question, answer, err);
	case LANGUAGE_PLAIN:
		break;
	}
	return find_demangled(matcher, question, answer, err);
}

static enum of_status look_up(struct matcher *matcher, const struct question *question,
			      bool means_all, struct of_error *err)
{
	struct answer answer = {.outcome = MATCH_GONE};
	TRY(find_exact(matcher, question, means_all, &answer, err));
	if (answer.outcome == MATCH_GONE && !matcher->options.exact_only &&
	    !binary_find_name(matcher->binary, question->name))
		TRY(repair(matcher, question, &answer, err));
	return ARRAY_PUSH(matcher->answers.list, answer, err);
}

static struct question about_old_function(const struct matcher *matcher, struct question question,
					  uint32_t index)
{
	question.old = &matcher->options.old_binary->functions.items[index];
	question.old_index = index;
	return question;
}

/* A bare name stands for each function of the old binary that had it. */
static enum of_status look_up_each_old(struct matcher *matcher, struct question question,
				       const struct name_use *use, struct of_error *err)
{
	const struct binary *old_binary = matcher->options.old_binary;
	bool was_shared = binary_next_use(old_binary, use), has_suffixed = false;
	if (was_shared && !matcher->options.exact_only &&
	    binary_find_name(matcher->binary, question.name))
		TRY(key_index_has_suffixed(&matcher->chooser.index, question.name, &has_suffixed,
					   err));
	if (has_suffixed)
		TRY(look_up(matcher, &question, true, err));
	for (; use; use = binary_next_use(old_binary, use)) {
		struct question about = about_old_function(matcher, question, use->function);
		if (!has_suffixed) {
			TRY(look_up(matcher, &about, true, err));
			continue;
		}
		/* LTO has given some of the statics a suffix. */
		struct answer answer = {.outcome = MATCH_GONE};
		TRY(ask(matcher, about, RULE_SUFFIX, &answer, err));
		TRY(ARRAY_PUSH(matcher->answers.list, answer, err));
	}
	return OF_OK;
}

/* The old binary's own record of @wanted, or NO_INDEX. */
static uint32_t locate(const struct binary *old_binary, const struct function *wanted,
		       const struct name_use *use)
{
	uint32_t index = binary_find_address(old_binary, wanted->address);
	if (index == NO_INDEX ||
	    !text_equals(old_binary->functions.items[index].name, wanted->name))
		index = binary_next_use(old_binary, use) ? NO_INDEX : use->function;
	if (index == NO_INDEX || !wanted->size)
		return index;
	return old_binary->functions.items[index].size == wanted->size ? index : NO_INDEX;
}

static enum of_status find_alias(struct matcher *matcher, const struct function *wanted,
				 const char *name, struct of_error *err)
{
	const struct binary *old_binary = matcher->options.old_binary;
	struct question question = {.name = name,
				    .old = wanted,
				    .old_index = NO_INDEX,
				    .same_kind_only = matcher->options.same_kind_only};
	bool means_all = !wanted->size && !wanted->file;
	const struct name_use *old_use = old_binary ? binary_find_name(old_binary, name) : NULL;
	if (old_use && means_all)
		return look_up_each_old(matcher, question, old_use, err);
	uint32_t index = old_use ? locate(old_binary, wanted, old_use) : NO_INDEX;
	if (index != NO_INDEX)
		question = about_old_function(matcher, question, index);
	return look_up(matcher, &question, means_all, err);
}

enum of_status matcher_find(struct matcher *matcher, const struct function *wanted,
			    struct match *out, struct of_error *err)
{
	matcher->answers.list.count = 0;
	/* Every alias counts: what one build folded together, another may keep apart. */
	for (uint32_t i = 0; i < wanted->alias_count; i++)
		if (*wanted->aliases[i])
			TRY(find_alias(matcher, wanted, wanted->aliases[i], err));
	return answers_combine(&matcher->answers, matcher->binary, wanted->alias_count > 1, out,
			       err);
}

enum of_status matcher_find_name(struct matcher *matcher, const char *name, struct match *out,
				 struct of_error *err)
{
	struct function wanted = function_named(&name, CODE_FUNCTION);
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
