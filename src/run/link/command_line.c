#include "run/link/command_line.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "linker/linker.h"
#include "run/link/files.h"
#include "run/link/known_options.h"

static enum program program_of(const char *path)
{
	const char *name = path_file_name(path);
	if (matches_any(name, PATTERNS("ld", "ld.*", "*-ld", "*-ld.*", "collect2")) ||
	    linker_of_flavor(name))
		return matches_any(name, PATTERNS("*.sh", "*.o")) ? PROGRAM_UNKNOWN
								  : PROGRAM_LINKER;
	if (matches_any(name, PATTERNS("ar", "*-ar", "as", "*-as", "*ranlib*", "strip", "*-strip",
				       "*objcopy*", "cc1", "cc1plus")))
		return PROGRAM_OTHER_TOOL;
	if (!matches_any(name, PATTERNS("*.cc", "*=*")) &&
	    matches_any(name, PATTERNS("*cc", "*cc-[0-9]*", "*++", "*++-[0-9]*", "*clang",
				       "*clang-[0-9]*", "*gfortran*")))
		return PROGRAM_COMPILER;
	return PROGRAM_UNKNOWN;
}

/* As `gcc` is in `-l gcc`. */
static bool may_be_a_value(const char *word, const char *previous)
{
	const char *value = NULL;
	return path_is_directory(word) ||
	       (*previous == '-' && known_option_find(previous, false, &value)->value != NO_VALUE &&
		!value);
}

/* Options ahead of a known program are a launcher's, as in `taskset -c 0 gcc`. */
enum program link_command_program(const char *const *arguments, size_t *position)
{
	bool follows_option = false;
	for (*position = 0; arguments[*position] && arguments[*position][0] != '@'; ++*position) {
		const char *word = arguments[*position];
		follows_option |= *word == '-';
		enum program program = *word == '-' ? PROGRAM_UNKNOWN : program_of(word);
		if (program == PROGRAM_UNKNOWN)
			continue;
		if (!follows_option || (program != PROGRAM_OTHER_TOOL &&
					!may_be_a_value(word, arguments[*position - 1])))
			return program;
	}
	*position = 0;
	return PROGRAM_UNKNOWN;
}

struct parser {
	struct link_command *command;
	size_t bare_directories; /* how many of the search path were given to the program itself */
	bool is_compiler, has_input, is_other_step;
	const char *linker_output; /* it overrides the compiler's */
};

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

/* What takes the place of each word strips as much as it can and still leaves every function. */
static enum of_status add_unstripping(struct link_command *command, struct file_option option,
				      bool strips_all, struct of_error *err)
{
	const uint32_t words[] = {option.first_word, option.last_word};
	for (size_t i = 0; i < COUNT_OF(words); i++) {
		bool is_for_linker = command->words.items[words[i]].is_for_linker;
		struct word_edit edit = {words[i], is_for_linker ? "-X" : "-Wl,-X"};
		if (strips_all)
			edit.text = is_for_linker ? "-S" : "-Wl,-S";
		TRY(ARRAY_PUSH(command->unstripping, edit, err));
	}
	return OF_OK;
}

static enum of_status add_script_chooser(struct link_command *command, struct file_option option,
					 struct of_error *err)
{
	const struct word *words = command->words.items;
	TRY(ARRAY_PUSH(command->script_choosers, words[option.first_word].text, err));
	if (option.last_word == option.first_word)
		return OF_OK;
	return ARRAY_PUSH(command->script_choosers, words[option.last_word].text, err);
}

/* @option gives its words, and its value as the path. */
static enum of_status take_option(struct parser *parser, const struct known_option *known,
				  struct file_option option, struct of_error *err)
{
	struct link_command *command = parser->command;
	const struct word *first = &command->words.items[option.first_word];
	bool is_bare = command->runs_linker || !first->is_for_linker;
	if (known->meaning == MEANS_PLUGIN_OPTION)
		known = known_option_of_plugin(option.path);
	command->traits |= known->traits;
	switch (known->meaning) {
	case MEANS_NOTHING:
	case MEANS_PLUGIN_OPTION:
		break;
	case MEANS_NO_LINK:
		parser->is_other_step = true;
		break;
	case MEANS_OUTPUT:
		*(is_bare ? &command->output : &parser->linker_output) = option.path;
		break;
	case MEANS_STRIP:
		return add_unstripping(command, option, known->traits & TRAIT_STRIPS_ALL, err);
	case MEANS_SCRIPT:
		return ARRAY_PUSH(command->scripts, option, err);
	case MEANS_DEFAULT_SCRIPT:
		command->default_script = option;
		break;
	case MEANS_SCRIPT_CHOOSER:
		return add_script_chooser(command, option, err);
	case MEANS_SETTINGS:
		return ARRAY_PUSH(command->settings, option, err);
	case MEANS_LANGUAGE:
		parser->is_other_step |= text_ends_with(option.path, "-header");
		break;
	case MEANS_LIBRARY:
		parser->has_input = true;
		return ARRAY_PUSH(command->libraries, option.path, err);
	case MEANS_SEARCH_PATH:
		return add_to_search_path(parser, option.path, is_bare, err);
	case MEANS_MAP:
		command->map = option.path;
		break;
	case MEANS_DEPENDENCY_FILE:
		command->dependency_file = option.path;
		return ARRAY_PUSH(command->side_files, option.path, err);
	case MEANS_SIDE_FILE:
		return ARRAY_PUSH(command->side_files, option.path, err);
	case MEANS_ORDERING:
		command->ordering_option = first->text;
		break;
	case MEANS_FLAVOR:
		command->flavor = option.path;
		break;
	case MEANS_PLUGIN:
		command->traits |= strstr(option.path, "LLVMgold") ? TRAIT_LLVM_PLUGIN : 0;
		if (strstr(option.path, "liblto_plugin"))
			command->gcc_plugin = option.path;
		break;
	}
	return OF_OK;
}

static enum of_status take_input(struct parser *parser, const char *path, struct of_error *err)
{
	parser->command->traits |= text_equals(path, "-") ? TRAIT_READS_STANDARD_INPUT : 0;
	/* A header alone makes a precompiled header. */
	parser->has_input |= !matches_any(path, PATTERNS("*.h", "*.hh", "*.hpp", "*.hxx"));
	return ARRAY_PUSH(parser->command->inputs, path, err);
}

/* Moves *@position on to the next plain word, if there is one. */
static bool find_next_word(const word_array *words, uint32_t *position)
{
	while (++*position < words->count)
		if (words->items[*position].form == WORD_PLAIN)
			return true;
	return false;
}

/* Reads the word at *@position, and moves on to its value if that is another word. */
static enum of_status read_option(struct parser *parser, uint32_t *position, struct of_error *err)
{
	const word_array *words = &parser->command->words;
	const struct word *word = &words->items[*position];
	if (word->text[0] != '-' || !word->text[1])
		return take_input(parser, word->text, err);
	if (text_equals(word->text, "--") && parser->is_compiler && word->holder == NO_INDEX &&
	    !word->is_for_linker)
		parser->command->options_end = *position;
	struct file_option option = {NULL, *position, *position};
	const struct known_option *known =
		known_option_find(word->text, word->is_for_linker, &option.path);
	if (known->value != NO_VALUE && !option.path) {
		if (!find_next_word(words, position))
			return OF_OK;
		option.path = words->items[*position].text;
		option.last_word = *position;
	}
	return take_option(parser, known, option, err);
}

/* Configure scripts link to /dev/null. */
static bool can_be_ordered(const char *output)
{
	struct stat status;
	return *output && !path_is_stream(output) &&
	       (stat(output, &status) != 0 || S_ISREG(status.st_mode));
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

static enum of_status parse(const char *const *arguments, enum program program,
			    struct link_command *command, struct of_error *err)
{
	command->runs_linker = program == PROGRAM_LINKER;
	TRY(words_read(arguments, command->program, command->runs_linker, &command->arena,
		       &command->words, err));
	command->options_end = command->words.count;
	struct parser parser = {.command = command, .is_compiler = program == PROGRAM_COMPILER};
	for (uint32_t position = command->program; find_next_word(&command->words, &position);)
		TRY(read_option(&parser, &position, err));
	if (parser.linker_output)
		command->output = parser.linker_output;
	if (!command->output && program != PROGRAM_UNKNOWN)
		command->output = "a.out";
	command->is_link = command->output && (parser.has_input || command->scripts.count) &&
			   !parser.is_other_step && can_be_ordered(command->output);
	return OF_OK;
}

enum of_status link_command_parse(const char *const *arguments, struct link_command *command,
				  struct of_error *err)
{
	TRY(refuse_shell_line(arguments, err));
	enum program program = link_command_program(arguments, &command->program);
	return program == PROGRAM_OTHER_TOOL ? OF_OK : parse(arguments, program, command, err);
}

enum of_status link_command_parse_linker(const char *const *arguments, struct link_command *command,
					 struct of_error *err)
{
	link_command_program(arguments, &command->program);
	return parse(arguments, PROGRAM_LINKER, command, err);
}

void link_command_deinit(struct link_command *command)
{
	free(command->words.items);
	free(command->side_files.items);
	free(command->inputs.items);
	free(command->libraries.items);
	free(command->search_path.items);
	free(command->scripts.items);
	free(command->settings.items);
	free(command->script_choosers.items);
	free(command->unstripping.items);
	arena_deinit(&command->arena);
}
