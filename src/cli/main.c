#include <stdlib.h>

#include "base/text.h"
#include "cli/help.h"
#include "cli/messages.h"
#include "cli/overwriting.h"
#include "cli/suggestion.h"

/* What other tools call the same thing. */
static const char *synonym_of(const char *word)
{
	static const char *const synonyms[][2] = {
		{"run", "record"},	  {"trace", "record"}, {"order", "generate"},
		{"verify", "check"},	  {"compare", "diff"}, {"html", "report"},
		{"version", "--version"}, {"-v", "--version"},
	};
	for (size_t i = 0; i < COUNT_OF(synonyms); i++)
		if (text_equals(synonyms[i][0], word))
			return synonyms[i][1];
	return NULL;
}

static enum of_status find_command(const char *name, const struct command **out,
				   struct of_error *err)
{
	struct suggestion suggestion = {name, strlen(name), .best = synonym_of(name)};
	for (const struct command *const *command = all_commands(); *command; command++) {
		if (text_equals((*command)->name, name)) {
			*out = *command;
			return OF_OK;
		}
		suggestion_consider(&suggestion, (*command)->name);
	}
	suggestion_consider(&suggestion, name[0] == '-' ? "--help" : "help");
	suggestion_consider(&suggestion, "--version");
	if (suggestion.best)
		return FAIL(err, OF_E_USAGE, "there is no command '%s'; did you mean '%s'?", name,
			    suggestion.best);
	return FAIL(err, OF_E_USAGE, "there is no command '%s'%s; `orderfile --help` lists them",
		    name, name[0] == '-' ? ", and the command comes before its options" : "");
}

static enum of_status run_command(const struct command *command, char **arguments, int *exit_status,
				  struct of_error *err)
{
	/* Static, like the options' own targets, since all of them last until exit. */
	static struct parsed_arguments parsed;
	TRY(options_parse(command, arguments, &parsed, err));
	if (parsed.wants_help) {
		help_print_command(stdout, command);
		return OF_OK;
	}
	size_t count = parsed.operands.count;
	if (count < command->least_operands || count > command->most_operands)
		return FAIL(err, OF_E_USAGE, "too %s operands; usage: orderfile %s [OPTION]... %s",
			    count < command->least_operands ? "few" : "many", command->name,
			    command->operands);
	TRY(refuse_overwriting(command, &parsed, err));
	if (count && !command->takes_command_line)
		progress("reading %s%s", parsed.operands.items[0], count > 1 ? " and more" : "");
	struct invocation call = {.operands = parsed.operands.items,
				  .operand_count = count,
				  .before_dashes = parsed.before_dashes};
	TRY(command->run(&call, err));
	*exit_status = call.exit_status;
	return OF_OK;
}

static enum of_status dispatch(char **arguments, const struct command **command, int *exit_status,
			       struct of_error *err)
{
	const char *first = arguments[0];
	if (text_equals(first, "--version") || text_equals(first, "-V")) {
		puts("orderfile " ORDERFILE_VERSION);
		return OF_OK;
	}
	if (!asks_for_help(first) && !text_equals(first, "help")) {
		TRY(find_command(first, command, err));
		return run_command(*command, arguments + 1, exit_status, err);
	}
	if (!arguments[1] || asks_for_help(arguments[1]) || text_equals(arguments[1], "help")) {
		help_print_overview(stdout);
		return OF_OK;
	}
	TRY(find_command(arguments[1], command, err));
	help_print_command(stdout, *command);
	return OF_OK;
}

int main(int argc, char **argv)
{
	/* One write for each message keeps it whole in a parallel build's log. */
	setvbuf(stderr, NULL, _IOLBF, 0);
	if (argc < 2) {
		help_print_overview(stderr);
		return EXIT_BAD_INPUT;
	}
	const struct command *command = NULL;
	struct of_error error = {0};
	int exit_status = EXIT_SUCCESS;
	enum of_status status = dispatch(argv + 1, &command, &exit_status, &error);
	progress_end();
	if (status == OF_OK && fflush(stdout) != 0)
		status = FAIL_SYSTEM(&error, "standard output: cannot write");
	if (status == OF_OK)
		return exit_status;
	say("%s", error.message);
	if (status == OF_E_CHECK)
		return EXIT_CHECK_FAILED;
	return command && command->failure_status ? command->failure_status : EXIT_BAD_INPUT;
}
