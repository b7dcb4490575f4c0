/* Builds what binary_find_name() searches. */
#ifndef BINARY_NAME_INDEX_H
#define BINARY_NAME_INDEX_H

#include "binary/binary.h"

enum of_status binary_index_names(struct binary *binary, struct of_error *err);

#endif
