/* The flags that make whatever generates code during a link obey a block list. */
#ifndef RUN_LINK_BLOCKS_H
#define RUN_LINK_BLOCKS_H

#include "order/blocks/list.h"
#include "run/link/toolchain.h"

/*
 * Adds them to @changes. Objects that are compiled already are beyond their reach; the check tells
 * whether those had the list.
 */
enum of_status link_blocks_add_flags(const struct link_toolchain *toolchain,
				     const struct block_list *list, struct link_changes *changes,
				     struct of_error *err);

#endif
