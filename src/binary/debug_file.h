/* Finds the separate debug file of a binary, and makes sure that it is of the same build. */
#ifndef BINARY_DEBUG_FILE_H
#define BINARY_DEBUG_FILE_H

#include "binary/binary.h"

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

/*
 * Sets binary->debug_elf and debug_path, if there is such a file. It fails if @options names one
 * that does not belong, or if the binary has no symbols and the only one found does not belong.
 */
enum of_status debug_file_attach(struct binary *binary, const struct binary_options *options,
				 struct of_error *err);

/*
 * Fedora and Android keep a small debug file inside the binary, as .gnu_debugdata. It has the
 * symbols that the dynamic symbol table lacks. This attaches it, if there is one.
 */
enum of_status debug_file_attach_embedded(struct binary *binary, struct of_error *err);

#endif
