/*
 * The jump tables of clang's control-flow integrity. A function whose address is taken gets a slot
 * in a table, and pointers lead to the slot. Either the slot takes the name `f` and the body
 * becomes `f.cfi`, or the body stays `f` and the slot is `f.cfi_jt`.
 */
#ifndef BINARY_JUMP_TABLE_H
#define BINARY_JUMP_TABLE_H

#include "binary/binary.h"

/* Whether the code at @index is a slot that leads to @target. NO_ADDRESS stands for any target. */
bool code_is_jump_slot(const struct binary *binary, uint32_t index, uint64_t target);

#endif
