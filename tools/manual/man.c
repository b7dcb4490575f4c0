#include "manual.h"

#include "cli/help.h"
#include "trace/reader.h"

/* Prints one line of text so that roff takes none of it for a request. */
static void print_line(FILE *file, const char *text)
{
	bool in_code = false;
	fputs("\\&", file);
	for (; *text; text++) {
		if (*text == '`')
			fputs((in_code = !in_code) ? "\\fB" : "\\fR", file);
		else if (*text == '\n')
			fputs(text[1] == '\n' ? "" : "\n.PP\n\\&", file);
		else if (*text == '\\')
			fputs("\\e", file);
		else if (*text == '\'')
			fputs("\\(aq", file);
		else
			fprintf(file, "%s%c", *text == '-' ? "\\" : "", *text);
	}
	fputc('\n', file);
}

static void print_option(FILE *file, const struct option_spec *option)
{
	fputs(".TP\n\\fB", file);
	if (option->letter)
		fprintf(file, "\\-%c, ", option->letter);
	fputs("\\-\\-", file);
	for (const char *letter = option->name; *letter; letter++)
		fprintf(file, "%s%c", *letter == '-' ? "\\" : "", *letter);
	fprintf(file, " \\fI%s", option->value ? option->value : "");
	if (!option->value)
		print_choices(file, option, "|");
	fputs("\\fR\n", file);
	print_line(file, option->help);
}

static void print_command(FILE *file, const struct command *command)
{
	fprintf(file, ".SH NAME\norderfile\\-%s \\- %s\n", command->name, command->summary);
	fprintf(file, ".SH SYNOPSIS\n.B orderfile %s\n[OPTION]...\n", command->name);
	print_line(file, command->operands);
	fputs(".SH DESCRIPTION\n", file);
	print_line(file, command->description);
	fputs(".SH OPTIONS\n", file);
	const struct option_spec *option;
	for (size_t i = 0; (option = option_at(command, i)); i++)
		print_option(file, option);
	fputs(".SH EXAMPLES\n.nf\n", file);
	for (const char *const *example = command->examples; *example; example++)
		print_line(file, *example);
	fputs(".fi\n.SH SEE ALSO\n.BR orderfile (1)\n", file);
}

static void print_overview(FILE *file)
{
	fputs(".SH NAME\norderfile \\- record which functions run, and link them together\n"
	      ".SH SYNOPSIS\n.B orderfile\nCOMMAND [OPTION]... [OPERAND]...\n.SH DESCRIPTION\n",
	      file);
	print_line(file, conventions);
	fputs(".SH COMMANDS\n", file);
	for (const struct command *const *command = all_commands(); *command; command++)
		fprintf(file, ".TP\n.BR orderfile\\-%s (1)\n%s\n", (*command)->name,
			(*command)->summary);
	fputs(".SH INPUT FORMATS\n", file);
	for (const struct trace_reader *const *reader = trace_readers; *reader; reader++) {
		fprintf(file, ".TP\n.B %s\n", (*reader)->name);
		print_line(file, (*reader)->summary);
	}
	fputs(".SH EXAMPLES\n.nf\n", file);
	for (const char *const *line = first_steps; *line; line++)
		print_line(file, *line);
	fputs(".fi\n.SH SEE ALSO\nThe manual, in share/doc/orderfile under the installation "
	      "prefix.\n",
	      file);
}

void write_man_page(FILE *file, const struct command *command)
{
	fprintf(file, ".TH orderfile%s%s 1 \"\" \"orderfile " ORDERFILE_VERSION "\"\n.nh\n.ad l\n",
		command ? "-" : "", command ? command->name : "");
	if (command)
		print_command(file, command);
	else
		print_overview(file);
}
