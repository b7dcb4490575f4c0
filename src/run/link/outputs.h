/* Compares the outputs of two links of the same objects. */
#ifndef RUN_LINK_OUTPUTS_H
#define RUN_LINK_OUTPUTS_H

#include "binary/binary.h"

bool outputs_have_same_code(const struct binary *a, const struct binary *b);

/*
 * Fails if ordering has taken a function out of the output section that the text of @scripts gave
 * it, or past one of their symbols.
 */
enum of_status outputs_check_places(const struct binary *unordered, const struct binary *ordered,
				    const char *scripts, struct of_error *err);

#endif
