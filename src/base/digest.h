/* Digests, by which code and names are compared and sorted. They never leave a process. */
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H

#include <string.h>

#include "base/key_sort.h"

static inline uint64_t digest_add(uint64_t digest, uint64_t value)
{
	digest = (digest + value + 1) * 0x9e3779b97f4a7c15;
	return digest ^ digest >> 29;
}

static inline uint64_t digest_add_bytes(uint64_t digest, const void *bytes, size_t length)
{
	const char *at = bytes;
	uint64_t word;
	digest = digest_add(digest, length);
	if (length < sizeof word) {
		for (word = 0; length > 0; length--)
			word = word << 8 | (uint8_t)*at++;
		return digest_add(digest, word);
	}
	/* The last word overlaps the one before, which spares a loop over the odd bytes. */
	const char *last = at + length - sizeof word;
	for (; at < last; at += sizeof word) {
		memcpy(&word, at, sizeof word);
		digest = digest_add(digest, word);
	}
	memcpy(&word, last, sizeof word);
	return digest_add(digest, word);
}

/* A key for key_sort(), which is quicker with fewer bits. Different texts can share one. */
static inline uint32_t digest_for_sorting(const char *text, size_t length)
{
	return digest_add_bytes(0, text, length) >> 32;
}

#endif
