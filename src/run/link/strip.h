/* Takes the symbol table off a linked file, which is all that a linker's -s does beyond its -S. */
#ifndef RUN_LINK_STRIP_H
#define RUN_LINK_STRIP_H

#include <libelf.h>
#include <stdbool.h>

#include "base/error.h"

/* Whether the file ends with the symbols and their names, and nothing needs them. */
bool strip_is_simple(Elf *elf);

/* Cuts them off such a file, which is at @path. Nothing may be read through @elf afterwards. */
enum of_status strip_in_place(Elf *elf, const char *path, struct of_error *err);

#endif
