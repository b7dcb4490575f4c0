#include "run/link/toolchain.h"

#include <stdlib.h>

#include "base/path.h"
#include "run/link/files.h"
#include "run/link/known_options.h"
#include "run/link/response_file.h"

#define GCC_OPTIONS "COLLECT_GCC_OPTIONS="
#define SCRIPT_RULE "\n==================================================\n"

/* Only the answer to -### comes on standard error. For the others that has noise, as from -v. */
enum answer_stream {
	STANDARD_OUTPUT,
	BOTH_STREAMS
};

/* Appends what the program prints to @answer, or nothing if it fails. */
static enum of_status ask(struct link_toolchain *toolchain, const char *const *arguments,
			  enum answer_stream stream, text_buffer *answer, struct of_error *err)
{
	struct process_spec spec = {.arguments = arguments,
				    .input_path = "/dev/null",
				    .error_path = stream == BOTH_STREAMS ? NULL : "/dev/null",
				    .interrupts = toolchain->interrupts,
				    .setting = "LC_ALL=C"};
	TRY(stage_file(toolchain->stage, "answer", &spec.output_path, err));
	struct process_result result;
	TRY(process_run(&spec, &result, err));
	return result.status == 0 ? file_read_text(spec.output_path, answer, err)
				  : text_append_string(answer, "", err);
}

static enum of_status ask_compiler(struct link_toolchain *toolchain, const char *question,
				   enum answer_stream stream, text_buffer *answer,
				   struct of_error *err)
{
	struct link_changes changes = {.options = {&question, 1, 1}};
	AUTO_FREE text_array arguments = {0};
	TRY(link_command_render(toolchain->command, &changes, NULL, &toolchain->arena, &arguments,
				err));
	return ask(toolchain, arguments.items, stream, answer, err);
}

static enum of_status ask_linker(struct link_toolchain *toolchain, const text_array *question,
				 text_buffer *answer, struct of_error *err)
{
	AUTO_FREE text_array arguments = {0};
	ARRAY_EACH (word, toolchain->linker_program)
		TRY(ARRAY_PUSH(arguments, *word, err));
	ARRAY_EACH (word, *question)
		TRY(ARRAY_PUSH(arguments, *word, err));
	TRY(ARRAY_PUSH(arguments, NULL, err));
	return ask(toolchain, arguments.items, STANDARD_OUTPUT, answer, err);
}

static const char *value_of(const text_array *words, const char *option)
{
	for (size_t i = 1; i < words->count; i++)
		if (text_equals(words->items[i - 1], option))
			return words->items[i];
	return "";
}

/* A compilation names some of its side files. gcc makes the others' names from -dumpbase. */
static enum of_status note_side_files(struct link_toolchain *toolchain, const text_array *words,
				      struct of_error *err)
{
	ARRAY_EACH (word, *words) {
		const char *path = **word == '-' ? strchr(*word, '=') : NULL;
		path = path ? path + 1 : *word;
		if (matches_any(path, PATTERNS("*.dwo", "*.d", "*.gcno", "*.su", "*.opt.yaml")))
			TRY(ARRAY_PUSH(toolchain->side_files, path, err));
	}
	const char *base = value_of(words, "-dumpbase"), *path;
	const char *extension = value_of(words, "-dumpbase-ext");
	int length = strlen(base) - (text_ends_with(base, extension) ? strlen(extension) : 0);
	static const char *const suffixes[] = {".gcno", ".su", ".ci"};
	for (size_t i = 0; length && i < COUNT_OF(suffixes); i++) {
		TRY(arena_format(&toolchain->arena, &path, err, "%s%.*s%s",
				 value_of(words, "-dumpdir"), length, base, suffixes[i]));
		TRY(ARRAY_PUSH(toolchain->side_files, path, err));
	}
	return OF_OK;
}

static enum of_status note_gcc_options(struct link_toolchain *toolchain, const char *options,
				       struct of_error *err)
{
	AUTO_FREE text_array words = {0};
	TRY(response_file_split(options, &toolchain->arena, &words, err));
	toolchain->is_gcc = true;
	toolchain->dump_prefix = value_of(&words, "-dumpdir");
	return OF_OK;
}

static bool runs_linker(const text_array *words)
{
	const char *program[] = {words->count ? words->items[0] : NULL, NULL};
	return link_command_program(program, &(size_t){0}) == PROGRAM_LINKER;
}

/* A command is a line that starts with a space. @last gets the link, or else the last command. */
static enum of_status read_commands(struct link_toolchain *toolchain, char *answer,
				    text_array *last, struct of_error *err)
{
	for (char *line; (line = strsep(&answer, "\n"));) {
		const char *file = text_after(line, "Reading specs from ");
		file = file ? file : text_after(line, "Configuration file: ");
		if (file) {
			TRY(arena_string(&toolchain->arena, file, &file, err));
			TRY(ARRAY_PUSH(toolchain->settings_files, file, err));
		}
		if (text_after(line, GCC_OPTIONS))
			TRY(note_gcc_options(toolchain, line + strlen(GCC_OPTIONS), err));
		if (line[0] != ' ' || !strchr(line + 1, ' '))
			continue;
		toolchain->has_step_after_link = runs_linker(last);
		if (toolchain->has_step_after_link)
			continue;
		toolchain->compiles_with_clang |= *value_of(last, "-cc1") != 0;
		TRY(note_side_files(toolchain, last, err));
		last->count = 0;
		TRY(response_file_split(line, &toolchain->arena, last, err));
	}
	return OF_OK;
}

/* gcc runs collect2, which looks for the linker as gcc would. */
static enum of_status ask_for_linker_path(struct link_toolchain *toolchain, const char **out,
					  struct of_error *err)
{
	const char *flavor = toolchain->line.flavor, *question;
	TRY(arena_format(&toolchain->arena, &question, err, "-print-prog-name=ld%s%s",
			 flavor ? "." : "", flavor ? flavor : ""));
	AUTO_FREE text_buffer answer = {0};
	TRY(ask_compiler(toolchain, question, STANDARD_OUTPUT, &answer, err));
	return arena_string(&toolchain->arena, text_trim(answer.items), out, err);
}

static enum of_status read_linker_line(struct link_toolchain *toolchain, struct of_error *err)
{
	AUTO_FREE text_buffer answer = {0};
	TRY(ask_compiler(toolchain, "-###", BOTH_STREAMS, &answer, err));
	AUTO_FREE text_array words = {0};
	TRY(read_commands(toolchain, answer.items, &words, err));
	if (!words.count)
		return OF_OK;
	bool compiles = *value_of(&words, "-cc1") || *value_of(&words, "-cc1as");
	bool names_output = *value_of(&words, "-o");
	TRY(ARRAY_PUSH(words, NULL, err));
	enum program program = link_command_program(words.items, &(size_t){0});
	toolchain->links_nothing = compiles || program == PROGRAM_OTHER_TOOL;
	if (toolchain->links_nothing || program == PROGRAM_COMPILER ||
	    (program == PROGRAM_UNKNOWN && !names_output))
		return OF_OK;
	TRY(link_command_parse_linker(words.items, &toolchain->line, err));
	toolchain->links_nothing = !toolchain->line.is_link;
	const char *path = words.items[toolchain->line.program];
	if (text_equals(path_file_name(path), "collect2"))
		TRY(ask_for_linker_path(toolchain, &path, err));
	return *path ? ARRAY_PUSH(toolchain->linker_program, path, err) : OF_OK;
}

static enum of_status identify_linker(struct link_toolchain *toolchain, struct of_error *err)
{
	const text_array *program = &toolchain->linker_program;
	const char *flavor = strstr(path_file_name(program->items[program->count - 1]), "ld.");
	toolchain->linker = flavor ? linker_of_flavor(flavor + strlen("ld.")) : NULL;
	if (toolchain->linker)
		return OF_OK;
	const char *question = "--version";
	AUTO_FREE text_buffer answer = {0};
	TRY(ask_linker(toolchain, &(text_array){&question, 1, 1}, &answer, err));
	toolchain->linker = linker_of_version(answer.items);
	return OF_OK;
}

enum of_status link_toolchain_ask(struct link_toolchain *toolchain, struct of_error *err)
{
	const struct link_command *command = toolchain->command;
	for (size_t i = 0; command->runs_linker && i <= command->program; i++)
		TRY(ARRAY_PUSH(toolchain->linker_program, command->words.items[i].text, err));
	if (!command->runs_linker)
		TRY(read_linker_line(toolchain, err));
	return toolchain->linker_program.count ? identify_linker(toolchain, err) : OF_OK;
}

void link_toolchain_deinit(struct link_toolchain *toolchain)
{
	link_command_deinit(&toolchain->line);
	free(toolchain->linker_program.items);
	free(toolchain->settings_files.items);
	free(toolchain->side_files.items);
	arena_deinit(&toolchain->arena);
}

enum of_status link_toolchain_default_script(struct link_toolchain *toolchain, text_buffer *script,
					     struct of_error *err)
{
	if (!toolchain->linker_program.count)
		return OF_OK;
	AUTO_FREE text_array question = {0};
	/* The user's own flags come after the compiler's, and it does no harm to repeat them. */
	ARRAY_EACH (word, toolchain->line.script_choosers)
		TRY(ARRAY_PUSH(question, *word, err));
	ARRAY_EACH (word, toolchain->command->script_choosers)
		TRY(ARRAY_PUSH(question, *word, err));
	TRY(ARRAY_PUSH(question, "--verbose", err));
	AUTO_FREE text_buffer answer = {0};
	TRY(ask_linker(toolchain, &question, &answer, err));
	const char *start = strstr(answer.items, SCRIPT_RULE);
	const char *end = start ? strstr(start += strlen(SCRIPT_RULE), SCRIPT_RULE) : NULL;
	return end ? text_append(script, start, end + 1 - start, err) : OF_OK;
}

enum of_status link_toolchain_search(const struct link_toolchain *toolchain, const char *name,
				     struct arena *arena, const char **out, struct of_error *err)
{
	const text_array *paths[] = {&toolchain->command->search_path,
				     &toolchain->line.search_path};
	for (size_t i = 0; i < COUNT_OF(paths); i++) {
		ARRAY_EACH (directory, *paths[i]) {
			TRY(path_join(arena, *directory, name, out, err));
			if (path_is_regular_file(*out))
				return OF_OK;
		}
	}
	*out = NULL;
	return OF_OK;
}
