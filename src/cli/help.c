#include "cli/help.h"

#include <string.h>

enum {
	WIDTH = 80,
	HELP_COLUMN = 28
};

const char *const first_steps[] = {
	"cc -O2 -ffunction-sections -c *.c && cc -o app *.o",
	"orderfile record -o start.trace -- ./app",
	"orderfile generate start.trace -o app.order",
	"orderfile link --order app.order -- cc -o app *.o",
	NULL,
};

/* Prints one paragraph from @column on, and returns what follows it. */
static const char *print_wrapped(FILE *file, const char *text, int column, int indent)
{
	for (bool first = true; *text && *text != '\n'; first = false) {
		int length = strcspn(text, " \n");
		if (!first && column + 1 + length > WIDTH)
			column = fprintf(file, "\n%*s", indent, "") - 1;
		else if (!first)
			column += fprintf(file, " ");
		column += fprintf(file, "%.*s", length, text);
		text += length + strspn(text + length, " ");
	}
	fputc('\n', file);
	return text + strspn(text, "\n");
}

static void print_option(FILE *file, const struct option_spec *option)
{
	int column = option->letter ? fprintf(file, "  -%c, --%s", option->letter, option->name)
				    : fprintf(file, "      --%s", option->name);
	if (option->value)
		column += fprintf(file, " %s", option->value);
	for (size_t i = 0; !option->value && option->choices && option->choices[i]; i++)
		column += fprintf(file, "%c%s", i ? '|' : ' ', option->choices[i]);
	if (column > HELP_COLUMN - 2) {
		fputc('\n', file);
		column = 0;
	}
	fprintf(file, "%*s", HELP_COLUMN - column, "");
	print_wrapped(file, option->help, HELP_COLUMN, HELP_COLUMN);
}

static void print_examples(FILE *file, const char *const *examples)
{
	for (; *examples; examples++)
		fprintf(file, "  %s\n", *examples);
}

void help_print_command(FILE *file, const struct command *command)
{
	fprintf(file, "Usage: orderfile %s [OPTION]... %s\n", command->name, command->operands);
	for (const char *text = command->description; *text;) {
		fputc('\n', file);
		text = print_wrapped(file, text, 0, 0);
	}
	fputs("\nOptions:\n", file);
	const struct option_spec *option;
	for (size_t i = 0; (option = option_at(command, i)); i++)
		print_option(file, option);
	print_option(file, &(struct option_spec){"help", 'h', .help = "show this text"});
	fputs("\nExamples:\n", file);
	print_examples(file, command->examples);
}

void help_print_overview(FILE *file)
{
	static const char *const headings[] = {
		[GROUP_ORDERING] = "Order a binary",
		[GROUP_MAINTAINING] = "From release to release",
		[GROUP_INSPECTING] = "Look into traces",
	};
	fputs("Usage: orderfile COMMAND [OPTION]... [OPERAND]...\n\n"
	      "Records which functions of a binary run, and has the linker put them together.\n",
	      file);
	const struct command *previous = NULL;
	for (const struct command *const *command = all_commands(); *command; command++) {
		if (!previous || previous->group != (*command)->group)
			fprintf(file, "\n%s:\n", headings[(*command)->group]);
		fprintf(file, "  %-11s %s\n", (*command)->name, (*command)->summary);
		previous = *command;
	}
	fputs("\nTo start:\n", file);
	print_examples(file, first_steps);
	fputs("\n`orderfile COMMAND --help` describes a command; --version shows the version.\n"
	      "Exit status: 0 done, 1 a check or threshold failed, 2 bad usage or bad input.\n",
	      file);
}
