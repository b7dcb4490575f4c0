/* Numbers in memory that need not be aligned. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

static inline uint32_t load_le32(const void *bytes)
{
	uint32_t value;
	memcpy(&value, bytes, sizeof value);
	return le32toh(value);
}

static inline uint64_t load_le64(const void *bytes)
{
	return load_le32(bytes) | (uint64_t)load_le32((const char *)bytes + 4) << 32;
}

#endif
