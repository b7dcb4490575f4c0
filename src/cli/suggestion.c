#include "cli/suggestion.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum {
	LONGEST_WORD = 32
};

/* Insertions, deletions, changes, and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t table[LONGEST_WORD + 1][LONGEST_WORD + 1];
	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			if (!i || !j) {
				table[i][j] = i + j;
				continue;
			}
			size_t change = tolower((unsigned char)a[i - 1]) != b[j - 1];
			size_t best = MIN(table[i - 1][j], table[i][j - 1]) + 1;
			best = MIN(best, table[i - 1][j - 1] + change);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = MIN(best, table[i - 2][j - 2] + 1);
			table[i][j] = best;
		}
	}
	return table[a_length][b_length];
}

void suggestion_consider(struct suggestion *suggestion, const char *candidate)
{
	size_t length = strlen(candidate), typed_length = suggestion->length;
	if (typed_length == 0 || typed_length > LONGEST_WORD || length > LONGEST_WORD)
		return;
	size_t distance =
		typed_length >= 3 && strncmp(candidate, suggestion->typed, typed_length) == 0
			? 1
			: edit_distance(suggestion->typed, typed_length, candidate, length);
	if (distance <= (length + 1) / 3 &&
	    (!suggestion->best || distance < suggestion->distance)) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}
