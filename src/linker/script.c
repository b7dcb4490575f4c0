#include "linker/script.h"

#include <fnmatch.h>
#include <sys/param.h>

#include "base/text.h"
#include "names/section_prefix.h"

/* A token as a string. One that is longer is cut, and so is not recognised. */
struct short_text {
	char text[256];
};

static struct short_text string_of(struct script_text token)
{
	struct short_text copy;
	token = script_unquoted(token);
	size_t length = MIN(token.length, sizeof copy.text - 1);
	memcpy(copy.text, token.start, length);
	copy.text[length] = '\0';
	return copy;
}

static struct script_text peek(const char *cursor)
{
	return script_next_token(&cursor);
}

/* `.text.hot.*`, `.text.startup` and the like. */
static bool is_group(const char *pattern)
{
	const char *rest = text_after(pattern, ".text.");
	return rest && (section_is_catch_all(pattern) || section_prefix_is_all(rest));
}

/* `*`, `*.o` and `*.a:*` are for objects in general, and `*boot.o` is not. */
static bool is_for_any_file(struct script_text files)
{
	files = script_unquoted(files);
	return files.length && *files.start == '*' &&
	       (files.length == 1 || strchr(".:*?", files.start[1]));
}

static const char *const ordinary_sections[] = {".text.function", ".text._Z8functionv"};

struct statement {
	struct script_text text, files, excluded_files;
	size_t conditions; /* lists of excluded files and of flags that apply to functions */
	unsigned ordinary; /* a bit for each of ordinary_sections that it takes */
	bool has_group, has_pin, is_kept, has_flags;
};

/* What is between the next two parentheses. */
static struct script_text read_list(const char **cursor)
{
	script_next_token(cursor);
	const char *start = *cursor;
	struct script_text token;
	do
		token = script_next_token(cursor);
	while (token.length && !script_text_is(token, ")"));
	return (struct script_text){start, token.start - start};
}

/* Returns whether it takes an ordinary function. */
static bool take_pattern(struct statement *statement, const char *pattern)
{
	unsigned ordinary = 0;
	for (size_t i = 0; i < COUNT_OF(ordinary_sections); i++)
		ordinary |= (unsigned)(fnmatch(pattern, ordinary_sections[i], 0) == 0) << i;
	statement->ordinary |= ordinary;
	const char *rest = text_after(pattern, ".text");
	statement->has_group |= is_group(pattern) && text_ends_with(pattern, "*");
	statement->has_pin |= ordinary || (rest && *rest && !is_group(pattern));
	return ordinary;
}

static void exclude(struct statement *statement, struct script_text files)
{
	bool is_repeat = files.length == statement->excluded_files.length &&
			 (!files.length ||
			  memcmp(files.start, statement->excluded_files.start, files.length) == 0);
	statement->conditions += !is_repeat;
	if (!statement->excluded_files.length)
		statement->excluded_files = files;
}

/* Reads what starts with a word and a parenthesis, as the statement that it may be. */
static struct statement read_statement(const char **cursor)
{
	struct statement statement = {.text.start = peek(*cursor).start};
	struct script_text excluded = {0}; /* from the next pattern only */
	for (size_t depth = 0;;) {
		struct script_text token = script_next_token(cursor);
		if (script_text_is(token, "EXCLUDE_FILE")) {
			excluded = read_list(cursor);
		} else if (script_text_is(token, "INPUT_SECTION_FLAGS")) {
			read_list(cursor);
			statement.has_flags = true;
		} else if (script_text_is(token, "(")) {
			depth++;
		} else if (!token.length || (script_text_is(token, ")") && depth-- <= 1)) {
			break;
		} else if (script_text_is(token, "KEEP")) {
			statement.is_kept = true;
		} else if (!statement.files.length) {
			statement.files = token;
			exclude(&statement, excluded);
			excluded = (struct script_text){0};
		} else if (!script_text_is(peek(*cursor), "(")) {
			if (take_pattern(&statement, string_of(token).text) && excluded.length)
				exclude(&statement, excluded);
			excluded = (struct script_text){0};
		}
	}
	statement.text.length = *cursor - statement.text.start;
	return statement;
}

/* The symbol that the text at @cursor assigns to; empty for `. = ALIGN(4)` and for all else. */
static struct script_text assigned_symbol(const char *cursor)
{
	struct script_text name = script_next_token(&cursor);
	if (script_text_is(name, "PROVIDE") || script_text_is(name, "PROVIDE_HIDDEN") ||
	    script_text_is(name, "HIDDEN")) {
		script_next_token(&cursor);
		name = script_next_token(&cursor);
	}
	const char *equals = memchr(name.start, '=', name.length);
	if (equals)
		name.length = equals - name.start;
	else if (*peek(cursor).start != '=')
		name.length = 0;
	if (name.length &&
	    (*name.start == '.' ? name.length <= 2 : strchr("+-", *name.start) != NULL))
		name.length = 0;
	return script_unquoted(name);
}

static bool may_mark_an_end(struct script_text symbol)
{
	struct short_text name = string_of(symbol);
	return strcasestr(name.text, "end") || strcasestr(name.text, "stop") ||
	       name.text[strspn(name.text, "_")] == 'e';
}

/* The statements for the compilers' groups that lead up to the present point of an output section.
 */
struct groups_ahead {
	const char *first;
	size_t count;
	bool has_pins;
	/* The order may pass symbols only if they enclose pinned code, and so nothing else. */
	size_t open_symbols;
	bool encloses_code;
};

static void pass_symbol(struct groups_ahead *groups, struct script_text symbol)
{
	/* A symbol after a single group marks its end, and the order must stay out of it. */
	if (groups->count <= 1 || (groups->encloses_code && !may_mark_an_end(symbol)))
		*groups = (struct groups_ahead){0};
	else if (!groups->encloses_code)
		groups->open_symbols++;
	else
		groups->encloses_code = --groups->open_symbols > 0;
}

static void pass_statement(struct groups_ahead *groups, const struct statement *statement)
{
	bool picks_files = !is_for_any_file(statement->files);
	if (picks_files && (statement->has_pin || statement->has_group)) {
		/* No section name could keep the order from taking these. */
		*groups = (struct groups_ahead){0};
	} else if (statement->has_group && !statement->has_pin) {
		if (groups->open_symbols)
			*groups = (struct groups_ahead){0};
		if (groups->count++ == 0)
			groups->first = statement->text.start;
	} else if (!picks_files && groups->count) {
		groups->has_pins |= statement->has_pin;
		groups->encloses_code = groups->open_symbols > 0;
	}
}

static void take_catch_all(struct script_outline *outline, const char *text,
			   const struct groups_ahead *groups, const struct statement *statement)
{
	bool passes_groups = groups->count && !groups->open_symbols;
	const char *place = passes_groups ? groups->first : statement->text.start;
	outline->has_place = true;
	outline->place = place - text;
	outline->passed = (struct script_text){place, statement->text.start - place};
	outline->passes_pins = passes_groups && groups->has_pins;
	outline->statement = statement->text;
	outline->files = statement->files;
	outline->excluded_files = statement->excluded_files;
	outline->is_kept = statement->is_kept;
	outline->has_more_conditions = statement->conditions > 1 || statement->has_flags;
}

struct script_outline script_outline_of(const char *text)
{
	const unsigned all_ordinary = (1u << COUNT_OF(ordinary_sections)) - 1;
	struct script_outline outline = {0};
	struct groups_ahead groups = {0};
	const char *cursor = text;
	for (struct script_text token; (token = script_next_token(&cursor)).length;) {
		outline.only_inserts |= script_text_is(token, "INSERT");
		outline.has_regions |= script_text_is(token, "MEMORY");
		outline.names_inputs |=
			script_text_is(token, "INPUT") || script_text_is(token, "GROUP");
		struct script_text symbol = assigned_symbol(token.start);
		if (script_text_is(token, "{"))
			groups = (struct groups_ahead){0};
		else if (symbol.length)
			pass_symbol(&groups, symbol);
		if (!script_text_is(peek(cursor), "(") || strchr("(){};,", *token.start))
			continue;
		cursor = token.start;
		struct statement statement = read_statement(&cursor);
		if (statement.ordinary != all_ordinary || !is_for_any_file(statement.files))
			pass_statement(&groups, &statement);
		else if (!outline.has_place)
			take_catch_all(&outline, text, &groups, &statement);
	}
	return outline;
}

bool script_may_move(const struct script_outline *outline, const char *section)
{
	const char *cursor = outline->passed.start, *catch_all = outline->statement.start;
	for (struct script_text token; (token = script_next_token(&cursor)).length &&
				       token.start < catch_all + outline->statement.length;) {
		if (strchr("(){};,", *token.start))
			continue;
		struct short_text pattern = string_of(token);
		if (fnmatch(pattern.text, section, 0) == 0 && !script_text_is(peek(cursor), "("))
			return token.start >= catch_all || is_group(pattern.text);
	}
	return false;
}

bool script_find_include(const char *text, struct script_text *command, struct script_text *file)
{
	for (struct script_text token; (token = script_next_token(&text)).length;) {
		if (!script_text_is(token, "INCLUDE"))
			continue;
		*file = script_unquoted(script_next_token(&text));
		*command = (struct script_text){token.start, text - token.start};
		return true;
	}
	return false;
}

bool script_defines(const char *text, const char *name)
{
	if (!*name || !strstr(text, name))
		return false;
	for (struct script_text token; (token = script_next_token(&text)).length;)
		if (script_text_is(assigned_symbol(token.start), name))
			return true;
	return false;
}
