#include "analysis/coverage/required.h"

#include <stdlib.h>

#include "base/input.h"
#include "names/section_prefix.h"
#include "names/short_forms.h"
#include "names/symbol.h"
#include "order/order.h"

void requirements_deinit(struct requirements *requirements)
{
	free(requirements->list.items);
	id_table_deinit(&requirements->names);
	arena_deinit(&requirements->arena);
}

/* Rust's `{closure#0}` and C++'s `{lambda()#1}` have a # that starts no comment. */
static char *without_comment(char *line)
{
	for (char *mark = line; (mark = strchr(mark, '#')); mark++) {
		if (mark == line || mark[-1] == ' ' || mark[-1] == '\t') {
			*mark = '\0';
			break;
		}
	}
	return text_trim(line);
}

static const char *without_section(const char *name)
{
	const char *section = text_after(name, ".text.");
	return section ? section : name;
}

enum of_status requirements_read(struct requirements *requirements, const char *path,
				 struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	TRY(arena_string(&requirements->arena, input->name, &requirements->path, err));
	for (char *line;;) {
		TRY(input_line(input, &line, err));
		if (!line)
			break;
		struct requirement requirement = {.line = input->line_number};
		const char *name = without_section(without_comment(line));
		if (!*name)
			continue;
		uint32_t id;
		TRY(id_table_add_text(&requirements->names, name, &id, err));
		if (id < requirements->list.count)
			continue;
		TRY(arena_string(&requirements->arena, name, &requirement.name, err));
		TRY(ARRAY_PUSH(requirements->list, requirement, err));
	}
	if (requirements->list.count == 0)
		return FAIL(err, OF_E_INPUT, "%s: names no function; write one on each line",
			    input->name);
	return OF_OK;
}

static void improve(enum requirement_outcome *outcome, bool ran)
{
	enum requirement_outcome found = ran ? REQUIRED_RAN : REQUIRED_NEVER_RAN;
	*outcome = found > *outcome ? found : *outcome;
}

static void find_symbol(struct requirement *requirement, const char *name,
			const struct coverage *coverage)
{
	ARRAY_EACH (module, coverage->modules) {
		const struct binary *binary = module->module.binary;
		for (const struct name_use *use = binary_find_name(binary, name); use;
		     use = binary_next_use(binary, use))
			improve(&requirement->outcome, module->ran[use->function]);
	}
}

/* The outcome for a name if it is read exactly, and if it is read loosely. */
struct readings {
	enum requirement_outcome exact, loose;
};

/* For the names that are not symbols as they stand. */
struct search {
	struct id_table keys;
	ARRAY(struct readings) readings; /* by key */
	text_buffer scratch;
};

static void search_deinit(struct search *search)
{
	id_table_deinit(&search->keys);
	free(search->readings.items);
	free(search->scratch.items);
}

static void offer(struct search *search, const char *text, size_t length, bool is_exact, bool ran)
{
	uint32_t key = id_table_find(&search->keys, text, length);
	if (key < search->readings.count)
		improve(is_exact ? &search->readings.items[key].exact
				 : &search->readings.items[key].loose,
			ran);
}

/* Loosely, a name may lack its compiler suffixes, or be any shorter spelling. */
static void offer_spellings(struct search *search, const char *name, bool ran)
{
	offer(search, name, name_family_length(name), false, ran);
	struct spelling_walk walk = {.symbol = name, .buffer = &search->scratch};
	while (spelling_next(&walk))
		offer(search, walk.spelling, strlen(walk.spelling), walk.count == 1, ran);
}

static void offer_functions(struct search *search, const struct coverage_module *module)
{
	const struct binary *binary = module->module.binary;
	for (size_t i = 0; i < binary->functions.count; i++) {
		const struct function *function = &binary->functions.items[i];
		for (uint32_t alias = 0;
		     function->kind == CODE_FUNCTION && alias < function->alias_count; alias++)
			offer_spellings(search, function->aliases[alias], module->ran[i]);
	}
}

enum of_status requirements_check(struct requirements *requirements,
				  const struct coverage *coverage, struct of_error *err)
{
	SCOPED(search) struct search search = {.keys.borrows_keys = true};
	ARRAY_EACH (requirement, requirements->list) {
		const char *name = requirement->name, *rest = section_prefix_skip(name);
		find_symbol(requirement, name, coverage);
		if (requirement->outcome == REQUIRED_IS_MISSING && rest)
			find_symbol(requirement, rest, coverage);
		uint32_t key;
		if (requirement->outcome == REQUIRED_IS_MISSING)
			TRY(id_table_add(&search.keys, name, name_family_length(name), &key, err));
	}
	TRY(ARRAY_EXTEND(search.readings, search.keys.count, err));
	if (search.keys.count)
		ARRAY_EACH (module, coverage->modules)
			offer_functions(&search, module);
	ARRAY_EACH (requirement, requirements->list) {
		const char *name = requirement->name;
		uint32_t key = id_table_find(&search.keys, name, name_family_length(name));
		if (requirement->outcome == REQUIRED_IS_MISSING && key < search.readings.count) {
			const struct readings *found = &search.readings.items[key];
			requirement->outcome = found->exact ? found->exact : found->loose;
		}
		requirements->unmet += requirement->outcome != REQUIRED_RAN;
	}
	return OF_OK;
}
