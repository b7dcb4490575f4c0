/* Reads the output of `nm -S`, GNU's or LLVM's, in BSD, POSIX or SysV style. */
#ifndef BINARY_LISTING_H
#define BINARY_LISTING_H

#include "base/input.h"
#include "binary/binary.h"

/* Fills in the functions and markers of an empty @binary. */
enum of_status listing_read(struct binary *binary, struct input *input,
			    const struct warnings *warnings, struct of_error *err);

#endif
