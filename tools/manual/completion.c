#include "manual.h"

#include <string.h>

#include "base/text.h"
#include "trace/reader.h"

/* Prints the words that an option takes, and returns false if they are not a fixed list. */
static bool print_values(FILE *file, const struct option_spec *option, const char *before)
{
	bool takes_format = text_equals(option->name, "input-format");
	if (!option->choices && !takes_format)
		return false;
	fputs(before, file);
	print_choices(file, option, " ");
	for (size_t i = 0; takes_format && trace_readers[i]; i++)
		fprintf(file, "%s%s", i ? " " : "", trace_readers[i]->name);
	return true;
}

static void print_bash_command(FILE *file, const struct command *command)
{
	fprintf(file, "\t%s)\n\t\tcase $previous in\n", command->name);
	const struct option_spec *option;
	for (size_t i = 0; (option = option_at(command, i)); i++) {
		char pattern[64];
		snprintf(pattern, sizeof pattern, "\t\t--%s) words='", option->name);
		if (print_values(file, option, pattern))
			fputs("' ;;\n", file);
	}
	fputs("\t\t*) [[ $current == -* ]] && words='--help", file);
	for (size_t i = 0; (option = option_at(command, i)); i++)
		fprintf(file, " --%s", option->name);
	fputs("' ;;\n\t\tesac\n\t\t;;\n", file);
}

void write_bash_completion(FILE *file)
{
	fputs("_orderfile() {\n"
	      "\tlocal current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
	      "\tlocal command=${COMP_WORDS[1]} words=\n"
	      "\tCOMPREPLY=()\n"
	      "\t[[ \" ${COMP_WORDS[*]:1:COMP_CWORD-1} \" == *' -- '* ]] && return\n"
	      "\t[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
	      "\t[[ $current == = ]] && current=\n"
	      "\t((COMP_CWORD == 1)) && command=help\n"
	      "\tcase $command in\n\thelp) words='--help --version",
	      file);
	for (const struct command *const *command = all_commands(); *command; command++)
		fprintf(file, " %s", (*command)->name);
	fputs("' ;;\n", file);
	for (const struct command *const *command = all_commands(); *command; command++)
		print_bash_command(file, *command);
	fputs("\tesac\n\tmapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n}\n"
	      "complete -o default -o bashdefault -F _orderfile orderfile\n",
	      file);
}

/* For text between single quotes in a specification of _arguments or _describe. */
static void print_zsh_text(FILE *file, const char *text)
{
	for (; *text; text++) {
		if (*text == '\'')
			fputs("'\\''", file);
		else
			fprintf(file, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
	}
}

static void print_zsh_option(FILE *file, const struct option_spec *option, bool as_letter)
{
	fprintf(file, "\t\t'%s", option->list ? "*" : "");
	if (as_letter)
		fprintf(file, "-%c%s[", option->letter, option->flag ? "" : "+");
	else
		fprintf(file, "--%s%s[", option->name, option->flag ? "" : "=");
	print_zsh_text(file, option->help);
	fputc(']', file);
	if (print_values(file, option, ":value:("))
		fputc(')', file);
	else if (!option->flag)
		fputs(option->text || option->output || option->list ? ":value:_files" : ":value: ",
		      file);
	fputs("' \\\n", file);
}

void write_zsh_completion(FILE *file)
{
	fputs("#compdef orderfile\n\nif ((CURRENT == 2)); then\n\tlocal -a subcommands=(\n", file);
	for (const struct command *const *command = all_commands(); *command; command++) {
		fprintf(file, "\t\t'%s:", (*command)->name);
		print_zsh_text(file, (*command)->summary);
		fputs("'\n", file);
	}
	fputs("\t)\n\t_describe command subcommands\n\treturn\nfi\n\n"
	      "shift words\n((CURRENT--))\ncase $words[1] in\n",
	      file);
	for (const struct command *const *command = all_commands(); *command; command++) {
		fprintf(file, "%s)\n\t_arguments -s -S \\\n", (*command)->name);
		const struct option_spec *option;
		for (size_t i = 0; (option = option_at(*command, i)); i++) {
			print_zsh_option(file, option, false);
			if (option->letter)
				print_zsh_option(file, option, true);
		}
		fputs("\t\t'--help[describe this command]' '*:file:_files'\n\t;;\n", file);
	}
	fputs("esac\n", file);
}
