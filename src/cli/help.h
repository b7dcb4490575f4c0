#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

/* The command lines of the main job. Ends with NULL. */
extern const char *const first_steps[];

void help_print_overview(FILE *file);
void help_print_command(FILE *file, const struct command *command);

#endif
