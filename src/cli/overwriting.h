/* Keeps a slip on the command line from costing the user a file. */
#ifndef CLI_OVERWRITING_H
#define CLI_OVERWRITING_H

#include "cli/command.h"

/* Refuses an output that is also an input, or another output. */
enum of_status refuse_overwriting(const struct command *command,
				  const struct parsed_arguments *parsed, struct of_error *err);

#endif
