#include "run/link/command_line.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "linker/linker.h"
#include "run/link/response_file.h"

#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum meaning {
	MEANS_NOTHING,
	MEANS_NO_LINK,
	MEANS_OUTPUT,
	MEANS_STRIP,
	MEANS_SCRIPT,
	MEANS_LANGUAGE,
	MEANS_LIBRARY,
	MEANS_SEARCH_PATH,
	MEANS_NAMES_OUTPUT,
	MEANS_PRINT_MAP,
	MEANS_DEPENDENCY_FILE,
	MEANS_ORDERING,
	MEANS_LTO,
};

enum option_value {
	NO_VALUE,
	VALUE,	      /* the next word, or what follows `=` */
	JOINED_VALUE, /* the next word, or the rest of this one */
};

/* Names have no dashes, since most options take one or two. The first row that matches wins. */
struct known_option {
	const char *const *names;
	enum option_value value;
	enum meaning meaning;
};

static const struct known_option driver_options[] = {
	{PATTERNS("c", "S", "E", "M", "MM", "r", "fsyntax-only", "compile", "assemble",
		  "preprocess", "precompile", "analyze", "version", "help*", "print-*",
		  "dumpversion", "dumpfullversion", "dumpmachine", "dumpspecs", "###"),
	 NO_VALUE, MEANS_NO_LINK},
	{PATTERNS("s"), NO_VALUE, MEANS_STRIP},
	{PATTERNS("flto", "flto=*"), NO_VALUE, MEANS_LTO},
	{PATTERNS("MD", "MMD"), NO_VALUE, MEANS_NAMES_OUTPUT},
	{PATTERNS("output"), VALUE, MEANS_OUTPUT},
	{PATTERNS("I", "B", "D", "U", "u", "z", "e", "MF", "MT", "MQ", "include", "imacros",
		  "isystem", "iquote", "idirafter", "isysroot", "sysroot", "target", "param",
		  "mllvm", "Xclang", "Xassembler", "Xpreprocessor", "Ttext", "Tdata", "Tbss"),
	 VALUE, MEANS_NOTHING},
	{PATTERNS("o"), JOINED_VALUE, MEANS_OUTPUT},
	{PATTERNS("T"), JOINED_VALUE, MEANS_SCRIPT},
	{PATTERNS("x"), JOINED_VALUE, MEANS_LANGUAGE},
	{PATTERNS("l"), JOINED_VALUE, MEANS_LIBRARY},
	{PATTERNS("L"), JOINED_VALUE, MEANS_SEARCH_PATH},
	{0},
};

static const struct known_option linker_options[] = {
	{PATTERNS("r", "i", "Ur", "relocatable", "version", "help"), NO_VALUE, MEANS_NO_LINK},
	{PATTERNS("s", "strip-all", "x", "discard-all"), NO_VALUE, MEANS_STRIP},
	{PATTERNS("retain-symbols-file"), VALUE, MEANS_STRIP},
	{PATTERNS("M", "print-map"), NO_VALUE, MEANS_PRINT_MAP},
	{PATTERNS("Map"), VALUE, MEANS_NAMES_OUTPUT},
	{PATTERNS("dependency-file"), VALUE, MEANS_DEPENDENCY_FILE},
	{PATTERNS("symbol-ordering-file", "section-ordering-file", "call-graph-ordering-file"),
	 VALUE, MEANS_ORDERING},
	{PATTERNS("script"), VALUE, MEANS_SCRIPT},
	{PATTERNS("library-path"), VALUE, MEANS_SEARCH_PATH},
	{PATTERNS("output"), VALUE, MEANS_OUTPUT},
	{PATTERNS("omagic", "opt-remarks*", "optimize*"), NO_VALUE, MEANS_NOTHING},
	{PATTERNS("z", "m", "e", "u", "h", "soname", "rpath", "plugin", "plugin-opt", "mllvm",
		  "oformat", "orphan-handling", "out-implib", "Ttext", "Tdata", "Tbss",
		  "Ttext-segment", "Trodata-segment", "Tldata-segment"),
	 VALUE, MEANS_NOTHING},
	{PATTERNS("o"), JOINED_VALUE, MEANS_OUTPUT},
	{PATTERNS("T"), JOINED_VALUE, MEANS_SCRIPT},
	{PATTERNS("l"), JOINED_VALUE, MEANS_LIBRARY},
	{PATTERNS("L"), JOINED_VALUE, MEANS_SEARCH_PATH},
	{0},
};

enum program {
	PROGRAM_UNKNOWN,
	PROGRAM_COMPILER,
	PROGRAM_LINKER,
	PROGRAM_OTHER_TOOL,
};

static bool matches_any(const char *text, const char *const *patterns)
{
	while (*patterns && fnmatch(*patterns, text, 0) != 0)
		patterns++;
	return *patterns != NULL;
}

static enum program program_of(const char *path)
{
	const char *name = path_file_name(path);
	if (matches_any(name, PATTERNS("ld", "ld.*", "*-ld", "*-ld.*")) || linker_of_flavor(name))
		return matches_any(name, PATTERNS("*.sh", "*.o")) ? PROGRAM_UNKNOWN
								  : PROGRAM_LINKER;
	if (matches_any(name, PATTERNS("ar", "*-ar", "as", "*-as", "*ranlib*", "strip", "*-strip",
				       "*objcopy*")))
		return PROGRAM_OTHER_TOOL;
	if (!matches_any(name, PATTERNS("*.cc", "*=*")) &&
	    matches_any(name, PATTERNS("*cc", "*cc-[0-9]*", "*++", "*++-[0-9]*", "*clang",
				       "*clang-[0-9]*", "*gfortran*")))
		return PROGRAM_COMPILER;
	return PROGRAM_UNKNOWN;
}

/* Looks past launchers such as `ccache` and `env X=1`. *@position is 0 if none is known. */
static enum program find_program(const char *const *arguments, size_t *position)
{
	for (*position = 0; arguments[*position] && !strchr("-@", arguments[*position][0]);
	     ++*position) {
		enum program program = program_of(arguments[*position]);
		if (program != PROGRAM_UNKNOWN)
			return program;
	}
	*position = 0;
	return PROGRAM_UNKNOWN;
}

struct parser {
	struct link_command *command;
	struct expansion expansion;
	size_t bare_directories; /* how many of the search path were given to the program itself */
	bool after_xlinker;
	bool has_input, is_other_step;
	const char *linker_output; /* it overrides the compiler's */
};

/* Notes the first response file. What it held would not always fit on a command line. */
static enum of_status expand(struct parser *parser, const char *argument, text_array *words,
			     struct of_error *err)
{
	TRY(response_file_expand(&parser->expansion, argument, words, err));
	if (parser->expansion.files_read && parser->command->inline_words == SIZE_MAX)
		parser->command->inline_words = parser->command->words.count;
	return OF_OK;
}

static enum of_status add_word(struct parser *parser, const char *text, enum word_route route,
			       struct of_error *err)
{
	return ARRAY_PUSH(parser->command->words, ((struct link_word){text, route, USE_OTHER}),
			  err);
}

static enum of_status add_linker_word(struct parser *parser, const char *text,
				      enum word_route route, struct of_error *err)
{
	if (*text != '@')
		return add_word(parser, text, route, err);
	AUTO_FREE text_array words = {0};
	TRY(expand(parser, text, &words, err));
	ARRAY_EACH (word, words)
		TRY(add_word(parser, *word, ROUTE_XLINKER, err));
	return OF_OK;
}

static enum of_status add_comma_list(struct parser *parser, const char *list, struct of_error *err)
{
	for (enum word_route route = ROUTE_WL;; route = ROUTE_WL_CONTINUED) {
		const char *end = strchrnul(list, ','), *text;
		TRY(arena_copy(&parser->command->arena, list, end - list, &text, err));
		TRY(add_linker_word(parser, text, route, err));
		if (!*end)
			return OF_OK;
		list = end + 1;
	}
}

static enum of_status add_argument(struct parser *parser, const char *text, struct of_error *err)
{
	if (parser->command->runs_linker)
		return add_word(parser, text, ROUTE_BARE, err);
	bool after_xlinker = parser->after_xlinker;
	parser->after_xlinker = !after_xlinker && text_equals(text, "-Xlinker");
	if (after_xlinker)
		return add_linker_word(parser, text, ROUTE_XLINKER, err);
	const char *list = text_after(text, "-Wl,");
	if (list)
		return add_comma_list(parser, list, err);
	return parser->after_xlinker ? OF_OK : add_word(parser, text, ROUTE_BARE, err);
}

static enum of_status read_words(struct parser *parser, size_t program_position,
				 struct of_error *err)
{
	const char *const *arguments = parser->command->arguments;
	for (size_t i = 0; i <= program_position; i++)
		TRY(add_word(parser, arguments[i], ROUTE_BARE, err));
	AUTO_FREE text_array words = {0};
	for (size_t i = program_position + 1; arguments[i]; i++) {
		words.count = 0;
		TRY(expand(parser, arguments[i], &words, err));
		ARRAY_EACH (word, words)
			TRY(add_argument(parser, *word, err));
	}
	return OF_OK;
}

/* Whether @word is @option. *@value is set if the word holds the value too. */
static bool is_option(const char *word, const struct known_option *option, const char **value)
{
	bool is_long = word[1] == '-';
	const char *name = word + 1 + is_long;
	if (option->value == NO_VALUE)
		return matches_any(name, option->names);
	for (const char *const *known = option->names; *known; known++) {
		const char *rest = text_after(name, *known);
		if (!rest || (option->value == JOINED_VALUE ? is_long : *rest && *rest != '='))
			continue;
		*value = !*rest ? NULL : option->value == VALUE ? rest + 1 : rest;
		return true;
	}
	return false;
}

static enum word_use use_of(enum meaning meaning)
{
	if (meaning == MEANS_OUTPUT)
		return USE_OUTPUT;
	if (meaning == MEANS_STRIP)
		return USE_STRIP;
	if (meaning == MEANS_PRINT_MAP)
		return USE_PRINT_MAP;
	return meaning == MEANS_SCRIPT ? USE_SCRIPT : USE_OTHER;
}

/* A compiler passes its own -L options to the linker before any in -Wl. */
static enum of_status add_to_search_path(struct parser *parser, const char *directory, bool is_bare,
					 struct of_error *err)
{
	text_array *path = &parser->command->search_path;
	size_t place = is_bare ? parser->bare_directories++ : path->count;
	TRY(ARRAY_PUSH(*path, directory, err));
	memmove(path->items + place + 1, path->items + place,
		(path->count - 1 - place) * sizeof *path->items);
	path->items[place] = directory;
	return OF_OK;
}

/* @option gives its words, and its value as the path. */
static enum of_status take_option(struct parser *parser, enum meaning meaning,
				  struct user_script option, struct of_error *err)
{
	struct link_command *command = parser->command;
	struct link_word *first = &command->words.items[option.first_word];
	for (size_t i = 0; i < option.word_count; i++)
		first[i].use = use_of(meaning);
	switch (meaning) {
	case MEANS_NOTHING:
		break;
	case MEANS_NO_LINK:
		parser->is_other_step = true;
		break;
	case MEANS_OUTPUT:
		*(first->route == ROUTE_BARE ? &command->output : &parser->linker_output) =
			option.path;
		break;
	case MEANS_STRIP:
		command->strips = true;
		break;
	case MEANS_SCRIPT:
		return ARRAY_PUSH(command->scripts, option, err);
	case MEANS_LANGUAGE:
		parser->is_other_step |= text_ends_with(option.path, "-header");
		break;
	case MEANS_LIBRARY:
		parser->has_input = true;
		break;
	case MEANS_SEARCH_PATH:
		return add_to_search_path(parser, option.path, first->route == ROUTE_BARE, err);
	case MEANS_DEPENDENCY_FILE:
		command->dependency_file = option.path;
		command->writes_output_name = true;
		break;
	case MEANS_NAMES_OUTPUT:
	case MEANS_PRINT_MAP:
		command->writes_output_name = true;
		break;
	case MEANS_LTO:
		command->asks_for_lto = true;
		break;
	case MEANS_ORDERING:
		command->ordering_option = first->text;
		break;
	}
	return OF_OK;
}

static void take_input(struct parser *parser, const char *path)
{
	parser->command->reads_standard_input |= text_equals(path, "-");
	/* A header alone makes a precompiled header. */
	parser->has_input |= !matches_any(path, PATTERNS("*.h", "*.hh", "*.hpp", "*.hxx"));
}

/* Reads the word at *@position, and moves past it and its value. */
static enum of_status read_option(struct parser *parser, size_t *position, struct of_error *err)
{
	const struct link_command *command = parser->command;
	struct user_script found = {.first_word = (*position)++, .word_count = 1};
	struct link_word *word = &command->words.items[found.first_word];
	if (word->text[0] != '-' || !word->text[1]) {
		word->use = USE_INPUT;
		take_input(parser, word->text);
		return OF_OK;
	}
	bool for_linker = command->runs_linker || word->route != ROUTE_BARE;
	const struct known_option *option = for_linker ? linker_options : driver_options;
	while (option->names && !is_option(word->text, option, &found.path))
		option++;
	if (option->value != NO_VALUE && !found.path) {
		if (*position == command->words.count)
			return OF_OK;
		found.path = command->words.items[(*position)++].text;
		found.word_count++;
	}
	return take_option(parser, option->meaning, found, err);
}

/* Configure scripts link to /dev/null. */
static bool can_be_ordered(const char *output)
{
	struct stat status;
	return *output && !text_equals(output, "-") &&
	       (stat(output, &status) != 0 || S_ISREG(status.st_mode));
}

static bool output_is_an_input(const struct link_command *command)
{
	struct stat output;
	if (stat(command->output, &output) != 0)
		return false;
	ARRAY_EACH (word, command->words)
		if (word->use == USE_INPUT && path_leads_to(word->text, &output))
			return true;
	return false;
}

static enum of_status refuse_shell_line(const char *const *arguments, struct of_error *err)
{
	if (matches_any(path_file_name(arguments[0]), PATTERNS("sh", "bash", "dash", "zsh")) &&
	    text_equals(arguments[1], "-c") && arguments[2] && strstr(arguments[2], " -o"))
		return FAIL(err, OF_E_USAGE,
			    "%s -c: cannot change a command inside a line of shell; put `orderfile "
			    "link` in that line, in front of the compiler",
			    arguments[0]);
	return OF_OK;
}

enum of_status link_command_parse(const char *const *arguments, struct link_command *command,
				  struct of_error *err)
{
	command->arguments = arguments;
	command->inline_words = SIZE_MAX;
	TRY(refuse_shell_line(arguments, err));
	size_t position;
	enum program program = find_program(arguments, &position);
	if (program == PROGRAM_OTHER_TOOL)
		return OF_OK;
	command->runs_linker = program == PROGRAM_LINKER;

	struct parser parser = {.command = command, .expansion.arena = &command->arena};
	TRY(read_words(&parser, position, err));
	for (position++; position < command->words.count;)
		TRY(read_option(&parser, &position, err));
	if (parser.linker_output)
		command->output = parser.linker_output;
	if (!command->output && program != PROGRAM_UNKNOWN)
		command->output = "a.out";
	command->is_link = command->output && (parser.has_input || command->scripts.count) &&
			   !parser.is_other_step && can_be_ordered(command->output);
	command->reads_output = command->is_link && output_is_an_input(command);
	return OF_OK;
}

void link_command_deinit(struct link_command *command)
{
	free(command->words.items);
	free(command->scripts.items);
	free(command->search_path.items);
	arena_deinit(&command->arena);
}
