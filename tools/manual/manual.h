/* The command reference, man pages and completions, written from the commands' own tables. */
#ifndef MANUAL_H
#define MANUAL_H

#include <stdio.h>

#include "cli/command.h"

/* What holds for every command, in paragraphs. */
extern const char conventions[];

void write_markdown(FILE *file);
/* With NULL, the page of the program as a whole. */
void write_man_page(FILE *file, const struct command *command);
void write_bash_completion(FILE *file);
void write_zsh_completion(FILE *file);

/* Prints the choices of an option, with @separator between them. */
void print_choices(FILE *file, const struct option_spec *option, const char *separator);

#endif
