/* Digests by which an installed file is known for the one that was built. */
#ifndef BINARY_IMAGE_H
#define BINARY_IMAGE_H

#include "binary/binary.h"

/* What a file without section headers has for either digest. It shows nothing. */
#define NO_IMAGE 0

/* Of all that is loaded but the run path: installing may change that, and may strip the file. */
uint64_t binary_image_digest(const struct binary *binary);
/* Of the code alone, wherever it is. */
uint64_t binary_code_digest(const struct binary *binary);

#endif
