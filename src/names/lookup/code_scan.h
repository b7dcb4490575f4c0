/* Splits a function's code into what a new link leaves alone and the addresses that it changes. */
#ifndef NAMES_LOOKUP_CODE_SCAN_H
#define NAMES_LOOKUP_CODE_SCAN_H

#include "binary/binary.h"

typedef ARRAY(uint64_t) address_array;

/* Whether the binary has its code, for a machine that code_scan() knows. */
bool code_can_be_scanned(const struct binary *binary);

/* Gives a digest of the code without its addresses, and appends those to @targets. */
enum of_status code_scan(const struct binary *binary, const struct function *function,
			 uint64_t *digest, address_array *targets, struct of_error *err);

#endif
