#include "manual.h"

#include "base/text.h"

const char conventions[] =
	"A TRACE is a file, a directory of logs, or `-` for standard input; its format is "
	"recognised from its content. An ORDER is an order file in any linker's spelling, or a "
	"list of symbols. A BINARY is an ELF file or an `nm -S` listing of one.\n\n"
	"Data goes to standard output, or to the file named with `-o`, which appears whole or not "
	"at all. Messages go to standard error. The same inputs give the same bytes. Reports "
	"demangle names; order files and the `name` members of JSON never do.\n\n"
	"The exit status is 0 when the work is done, 1 when a check or threshold failed, and 2 for "
	"bad usage or bad input. `record` passes on the status of its command, and uses 125, 126 "
	"and 127 for its own failures, as `env` does.";

void print_choices(FILE *file, const struct option_spec *option, const char *separator)
{
	for (size_t i = 0; option->choices && option->choices[i]; i++)
		fprintf(file, "%s%s", i ? separator : "", option->choices[i]);
}

static bool write_document(const char *name)
{
	if (text_equals(name, "commands.md"))
		write_markdown(stdout);
	else if (text_equals(name, "orderfile.bash"))
		write_bash_completion(stdout);
	else if (text_equals(name, "_orderfile"))
		write_zsh_completion(stdout);
	else if (text_equals(name, "orderfile.1"))
		write_man_page(stdout, NULL);
	else
		return false;
	return true;
}

static bool write_command_page(const char *name)
{
	const char *rest = text_after(name, "orderfile-");
	for (const struct command *const *command = all_commands(); rest && *command; command++) {
		if (text_equals(text_after(rest, (*command)->name), ".1")) {
			write_man_page(stdout, *command);
			return true;
		}
	}
	return false;
}

int main(int argc, char **argv)
{
	if (argc != 2 || !(write_document(argv[1]) || write_command_page(argv[1]))) {
		fputs("usage: manual commands.md|orderfile.bash|_orderfile|orderfile[-COMMAND].1\n",
		      stderr);
		return EXIT_BAD_INPUT;
	}
	return fflush(stdout) != 0;
}
