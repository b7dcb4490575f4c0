/* Ranges of addresses that a compiler made as one piece, and that no linker can take apart. */
#ifndef SECTIONS_RANGES_H
#define SECTIONS_RANGES_H

#include "sections/facts.h"

/* Go's linker puts all Go code between two symbols, also in a program that has C in it. */
enum of_status facts_from_go(struct facts *facts, struct of_error *err);

/*
 * A compilation unit has a range for each of its sections, so one with several functions was built
 * without -ffunction-sections. Debug information that cannot be read is no evidence.
 */
enum of_status facts_from_debug_information(struct facts *facts, struct of_error *err);

#endif
