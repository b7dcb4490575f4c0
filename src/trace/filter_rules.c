#include "trace/filter_rules.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "names/list.h"

/* Linux gives no thread a higher id. */
#define HIGHEST_THREAD_ID (1 << 22)

static const char *const option_names[] = {"--include", "--exclude", "--lump"};

/* What a rule is tried on. It is a thread if there is no function. */
struct subject {
	uint64_t process, thread;
	const struct module *module;
	const struct function *function;
	const char *source_path;
};

static bool is_about_threads(const struct filter_rule *rule)
{
	return rule->selects == SELECTS_THREAD || rule->selects == SELECTS_PROCESS;
}

/* In `f(char*)` and `g([I)V`, the star and the bracket are part of the name. */
static enum of_status make_pattern(struct filter_rules *rules, const char *word, const char **out,
				   struct of_error *err)
{
	char *pattern;
	TRY(ARENA_ALLOCATE(&rules->arena, pattern, 2 * strlen(word) + 1, err));
	*out = pattern;
	int nesting = 0;
	for (const char *at = word; *at; at++) {
		nesting += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
		if (nesting > 0 && (*at == '[' || (*at == '*' && !strchr("(<, ", at[-1]))))
			*pattern++ = '\\';
		*pattern++ = *at;
	}
	return OF_OK;
}

static enum of_status read_symbol(struct filter_rules *rules, struct filter_rule *rule,
				  struct of_error *err)
{
	SCOPED(list_reader) struct list_reader reader = {0};
	AUTO_FREE text_buffer word = {0};
	struct list_entry entry;
	TRY(text_append_string(&word, rule->word, err));
	TRY(list_read_word(&reader, word.items, &entry, err));
	return arena_string(&rules->arena,
			    entry.name ? list_entry_symbol(&entry, NULL) : rule->word,
			    &rule->symbol, err);
}

static enum of_status parse_word(struct filter_rules *rules, struct filter_rule *rule,
				 struct of_error *err)
{
	const char *word = rule->word, *rest = word;
	if (scan_decimal(&rest, &rule->number) && (!*rest || text_equals(rest, ":"))) {
		rule->selects = *rest ? SELECTS_PROCESS : SELECTS_THREAD;
		return OF_OK;
	}
	if (*word != ':') {
		rule->selects = SELECTS_NAME;
		TRY(read_symbol(rules, rule, err));
		return make_pattern(rules, word, &rule->pattern, err);
	}
	if (!text_equals(word, ":kernel") && !text_equals(word, ":libs"))
		return FAIL(err, OF_E_USAGE,
			    "%s %s: there is no such group; the groups are :kernel and :libs",
			    option_names[rule->action], word);
	rule->selects = SELECTS_MODULE_FLAG;
	rule->number = text_equals(word, ":kernel") ? MODULE_KERNEL : MODULE_LIBRARY;
	return OF_OK;
}

static enum of_status add_rule(struct filter_rules *rules, const char *word,
			       enum filter_action action, struct of_error *err)
{
	struct filter_rule rule = {.action = action};
	while (isspace((unsigned char)*word))
		word++;
	size_t length = strlen(word);
	while (length && isspace((unsigned char)word[length - 1]))
		length--;
	TRY(arena_copy(&rules->arena, word, length, &rule.word, err));
	TRY(parse_word(rules, &rule, err));
	bool about_threads = is_about_threads(&rule);
	rules->includes_threads |= action == FILTER_INCLUDE && about_threads;
	rules->includes_functions |= action == FILTER_INCLUDE && !about_threads;
	rules->selects_functions |= !about_threads;
	return ARRAY_PUSH(rules->list, rule, err);
}

enum of_status filter_rules_init(struct filter_rules *rules, const struct filter_options *options,
				 struct of_error *err)
{
	rules->overlap = options->overlap;
	ARRAY_EACH (word, options->include)
		TRY(add_rule(rules, *word, FILTER_INCLUDE, err));
	ARRAY_EACH (word, options->exclude)
		TRY(add_rule(rules, *word, FILTER_EXCLUDE, err));
	ARRAY_EACH (word, options->lump)
		TRY(add_rule(rules, *word, FILTER_LUMP, err));
	return OF_OK;
}

void filter_rules_deinit(struct filter_rules *rules)
{
	free(rules->list.items);
	short_forms_deinit(&rules->forms);
	arena_deinit(&rules->arena);
}

static bool matches_text(const struct filter_rule *rule, const char *text)
{
	return text_equals(rule->word, text) || fnmatch(rule->pattern, text, 0) == 0;
}

/* The whole path, or any of its tails that starts after a slash. */
static bool matches_path(const struct filter_rule *rule, const char *path)
{
	while (path) {
		if (matches_text(rule, path))
			return true;
		path = strchr(path, '/');
		path = path ? path + 1 : NULL;
	}
	return false;
}

static bool matches_form(const struct filter_rule *rule, const char *form)
{
	return matches_text(rule, form) || short_forms_are_equal(rule->symbol, form);
}

static bool matches_symbol(struct filter_rules *rules, const struct filter_rule *rule,
			   const char *symbol)
{
	if (matches_form(rule, symbol))
		return true;
	/* With the return type, `std::*` would select every template that returns a string. */
	short_forms_begin(&rules->forms, symbol, !strchr(rule->word, ' '));
	while (short_forms_next(&rules->forms))
		if (matches_form(rule, rules->forms.form.items))
			return true;
	return false;
}

static bool matches_function(struct filter_rules *rules, const struct filter_rule *rule,
			     const struct subject *subject)
{
	for (uint32_t i = 0; i < subject->function->alias_count; i++) {
		const char *name = subject->function->aliases[i];
		if (matches_symbol(rules, rule, name))
			return true;
	}
	/* Otherwise `parse*` would select all of a program called parser. */
	return strpbrk(rule->word, "/.") && (matches_path(rule, subject->module->path) ||
					     matches_path(rule, subject->source_path));
}

static bool matches(struct filter_rules *rules, const struct filter_rule *rule,
		    const struct subject *subject)
{
	if (!subject->function) {
		/* Some logs have a pthread_t or nothing in place of a thread id. */
		bool has_id = subject->thread && subject->thread <= HIGHEST_THREAD_ID;
		if (rule->selects == SELECTS_THREAD && subject->thread == rule->number)
			return true;
		return (rule->selects == SELECTS_PROCESS ||
			(rule->selects == SELECTS_THREAD && !has_id)) &&
		       subject->process == rule->number;
	}
	if (rule->selects == SELECTS_MODULE_FLAG)
		return subject->module->flags & rule->number;
	return rule->selects == SELECTS_NAME && matches_function(rules, rule, subject);
}

static const struct filter_rule *first_match(struct filter_rules *rules, enum filter_action action,
					     const struct subject *subject)
{
	const struct filter_rule *first = NULL;
	ARRAY_EACH (rule, rules->list) {
		if (rule->action != action || (first && rule->was_matched) ||
		    !matches(rules, rule, subject))
			continue;
		rule->was_matched = true;
		first = first ? first : rule;
	}
	return first;
}

static bool keeps(struct filter_rules *rules, const struct subject *subject, bool needs_include)
{
	const struct filter_rule *included = first_match(rules, FILTER_INCLUDE, subject);
	const struct filter_rule *excluded = first_match(rules, FILTER_EXCLUDE, subject);
	if (!included)
		return !needs_include && !excluded;
	if (!excluded || rules->overlap != OVERLAP_KEEPS_NAMED)
		return !excluded || rules->overlap == OVERLAP_KEEPS;
	return included->selects == SELECTS_THREAD ||
	       (included->selects == SELECTS_NAME && !strpbrk(included->word, "*?/."));
}

bool filter_keeps_thread(struct filter_rules *rules, uint64_t process, uint64_t thread)
{
	struct subject subject = {.process = process, .thread = thread};
	return keeps(rules, &subject, rules->includes_threads);
}

bool filter_keeps_function(struct filter_rules *rules, const struct module *module,
			   const struct function *function, const char *source_path)
{
	struct subject subject = {
		.module = module, .function = function, .source_path = source_path};
	return keeps(rules, &subject, rules->includes_functions);
}

bool filter_excludes_module(struct filter_rules *rules, const struct module *module)
{
	struct subject subject = {.module = module, .function = &(struct function){0}};
	return first_match(rules, FILTER_EXCLUDE, &subject);
}

const struct filter_rule *filter_lump_of_thread(struct filter_rules *rules, uint64_t process,
						uint64_t thread)
{
	return first_match(rules, FILTER_LUMP,
			   &(struct subject){.process = process, .thread = thread});
}

const struct filter_rule *filter_lump_of_function(struct filter_rules *rules,
						  const struct module *module,
						  const struct function *function)
{
	return first_match(rules, FILTER_LUMP,
			   &(struct subject){.module = module, .function = function});
}

void filter_rules_warn_of_unused(const struct filter_rules *rules, bool about_threads,
				 const struct warnings *warnings)
{
	ARRAY_EACH (rule, rules->list) {
		if (rule->was_matched || is_about_threads(rule) != about_threads)
			continue;
		warnings_add(warnings, "%s %s: matches no %s; %s", option_names[rule->action],
			     rule->word, about_threads ? "thread" : "function",
			     strchr(rule->word, '/')
				     ? "`orderfile coverage --by file` lists the paths of the "
				       "modules and their sources"
				     : "`orderfile functions --details` lists them");
	}
}
