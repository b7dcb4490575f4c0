/* Finds the word that a mistyped one was meant to be. */
#ifndef CLI_SUGGESTION_H
#define CLI_SUGGESTION_H

#include <stddef.h>

struct suggestion {
	const char *typed;
	size_t length;
	const char *best; /* NULL until a candidate is close enough */
	size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *candidate);

#endif
