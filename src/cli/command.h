/* A command: one file in commands/, named NAME.c, that defines NAME_command. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/array.h"
#include "cli/options.h"

enum {
	EXIT_CHECK_FAILED = 1,
	EXIT_BAD_INPUT = 2
};

#define ANY_NUMBER SIZE_MAX

struct invocation {
	const char *const *operands; /* ends with NULL */
	size_t operand_count;
	size_t before_dashes; /* how many of them came before `--`; all, if there was none */
	int exit_status;      /* used if the command returns OF_OK */
};

/* The headings of `orderfile --help`. */
enum command_group {
	GROUP_ORDERING,
	GROUP_MAINTAINING,
	GROUP_INSPECTING,
};

struct command {
	const char *name;
	const char *summary;			  /* one line, lower case, no full stop */
	const char *operands;			  /* as the usage line shows them */
	const char *description;		  /* paragraphs, split by \n; help wraps them */
	const char *const *examples;		  /* command lines; ends with NULL */
	const struct option_spec *const *options; /* tables; ends with NULL */
	enum command_group group;
	unsigned rank; /* its place in the group */
	size_t least_operands, most_operands;
	bool takes_command_line; /* the first operand ends the options, as `--` does */
	int failure_status;	 /* 0 means EXIT_BAD_INPUT */
				 /*
				  * Whether -o may name this input, as the result is a newer version of it: the value of
				  * @option or, if that is NULL, the operand with this index. NULL means never.
				  */
	bool (*may_update)(const char *option, size_t operand);

	/* OF_E_CHECK exits with EXIT_CHECK_FAILED. main() prints the message of any failure. */
	enum of_status (*run)(struct invocation *call, struct of_error *err);
};

#define EXAMPLES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define OPTION_TABLES(...) ((const struct option_spec *const[]){__VA_ARGS__, NULL})

/* Every command, in the order of the help text. Ends with NULL. */
const struct command *const *all_commands(void);

#endif
