#include "cli/command.h"

#define COMMAND(name) extern const struct command name##_command;
#include "command_list.h"
#undef COMMAND

static int by_place_in_help(const void *left, const void *right)
{
	const struct command *a = *(const struct command *const *)left;
	const struct command *b = *(const struct command *const *)right;
	return a->group != b->group ? COMPARE(a->group, b->group) : COMPARE(a->rank, b->rank);
}

const struct command *const *all_commands(void)
{
	static const struct command *commands[] = {
#define COMMAND(name) &name##_command,
#include "command_list.h"
		NULL,
	};
	array_sort(commands, COUNT_OF(commands) - 1, sizeof *commands, by_place_in_help);
	return commands;
}
