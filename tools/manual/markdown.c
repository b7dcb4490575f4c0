#include "manual.h"

#include <string.h>

static void print_prose(FILE *file, const char *text)
{
	bool in_code = false;
	for (; *text; text++) {
		in_code ^= *text == '`';
		if (*text == '|' || (!in_code && strchr("*<", *text)))
			fputc('\\', file);
		fputc(*text, file);
		if (*text == '\n' && text[1] != '\n')
			fputc('\n', file);
	}
}

static void print_option_row(FILE *file, const struct option_spec *option)
{
	fputs("| `", file);
	if (option->letter)
		fprintf(file, "-%c, ", option->letter);
	fprintf(file, "--%s%s%s", option->name, option->flag ? "" : " ",
		option->value ? option->value : "");
	if (!option->value)
		print_choices(file, option, "\\|");
	fputs("` | ", file);
	print_prose(file, option->help);
	fputs(" |\n", file);
}

static bool has_option(const struct command *command, const struct option_spec *wanted)
{
	const struct option_spec *option;
	for (size_t i = 0; (option = option_at(command, i)); i++)
		if (option == wanted)
			return true;
	return false;
}

/* The first of the commands that have this very option, if several do. */
static const struct command *first_sharer(const struct option_spec *option)
{
	const struct command *first = NULL;
	for (const struct command *const *command = all_commands(); *command; command++) {
		if (first && has_option(*command, option))
			return first;
		if (has_option(*command, option))
			first = *command;
	}
	return NULL;
}

static void print_command(FILE *file, const struct command *command)
{
	fprintf(file, "\n## %s\n\n    orderfile %s [OPTION]... %s\n\n", command->name,
		command->name, command->operands);
	print_prose(file, command->description);
	fputs("\n\n", file);
	for (const char *const *example = command->examples; *example; example++)
		fprintf(file, "    %s\n", *example);
	const struct option_spec *option;
	size_t own = 0, shared = 0;
	for (size_t i = 0; (option = option_at(command, i)); i++) {
		if (first_sharer(option))
			continue;
		if (own++ == 0)
			fputs("\n| Option | Meaning |\n|---|---|\n", file);
		print_option_row(file, option);
	}
	for (size_t i = 0; (option = option_at(command, i)); i++)
		if (first_sharer(option))
			fprintf(file, "%s `--%s`",
				shared++ ? "," : "\n[Shared options](#shared-options):",
				option->name);
	fputs(shared ? ".\n" : "", file);
}

void write_markdown(FILE *file)
{
	fputs("# Commands\n\n<!-- Written by `make reference` from the tables in src/cli. -->\n\n"
	      "| Command | Job |\n|---|---|\n",
	      file);
	for (const struct command *const *command = all_commands(); *command; command++)
		fprintf(file, "| [`%s`](#%s) | %s |\n", (*command)->name, (*command)->name,
			(*command)->summary);
	fprintf(file, "\n%s\n", conventions);
	for (const struct command *const *command = all_commands(); *command; command++)
		print_command(file, *command);

	fputs("\n## Shared options\n\n| Option | Meaning |\n|---|---|\n", file);
	for (const struct command *const *command = all_commands(); *command; command++) {
		const struct option_spec *option;
		for (size_t i = 0; (option = option_at(*command, i)); i++)
			if (first_sharer(option) == *command)
				print_option_row(file, option);
	}
}
