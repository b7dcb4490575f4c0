/* Whole files, for the link driver. */
#ifndef RUN_LINK_FILES_H
#define RUN_LINK_FILES_H

#include "base/text.h"

#define LINK_TEXT_LIMIT ((size_t)256 << 20)

/* Appends the file to @text, which is then a string even if the file is empty. */
enum of_status file_read_text(const char *path, text_buffer *text, struct of_error *err);

enum of_status file_write_text(const char *path, const char *text, struct of_error *err);

enum of_status file_copy_to_stream(const char *path, FILE *stream, struct of_error *err);

/* Whether @path stands for one of the linker's own streams, wherever the shell has sent that. */
bool path_is_stream(const char *path);

#endif
