/* Finds the separate debug file of a binary, and makes sure that it is of the same build. */
#ifndef BINARY_DEBUG_FILE_H
#define BINARY_DEBUG_FILE_H

#include "binary/binary.h"

/*
 * Sets binary->debug_elf and debug_path, if there is such a file. It fails if @options names one
 * that does not belong, or if the binary has no symbols and the only one found does not belong.
 */
enum of_status debug_file_attach(struct binary *binary, const struct binary_options *options,
				 struct of_error *err);

#endif
