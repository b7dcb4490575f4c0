/* 64-bit digests, by which two builds' code and names are compared. They never leave a process. */
#ifndef BINARY_MATCH_DIGEST_H
#define BINARY_MATCH_DIGEST_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t digest_add(uint64_t digest, uint64_t value)
{
	digest = (digest + value + 1) * 0x9e3779b97f4a7c15;
	return digest ^ digest >> 29;
}

static inline uint64_t digest_add_bytes(uint64_t digest, const void *bytes, size_t length)
{
	for (size_t i = 0; i < length; i++)
		digest = digest_add(digest, ((const uint8_t *)bytes)[i]);
	return digest;
}

#endif
