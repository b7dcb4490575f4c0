/* Fills in the templates of ldscripts/. */
#ifndef LINKER_TEMPLATE_H
#define LINKER_TEMPLATE_H

#include <stdio.h>

/*
 * Prints *@cursor up to its next @FIELD@, or to its end, and moves past that field. A field that
 * starts a line stands for whole lines, and takes its newline with it.
 */
void template_print_until_field(const char **cursor, FILE *file);

#endif
