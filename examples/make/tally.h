#ifndef TALLY_H
#define TALLY_H

#include <stddef.h>

long parse_number(const char *text);
void sort_numbers(long *numbers, size_t count);
void print_summary(const long *sorted, size_t count);
void print_usage(const char *program);

#endif
