#ifndef SITES_BLOCKS_H
#define SITES_BLOCKS_H

#include "sites/sites.h"

/*
 * Adds a site for each basic block that is not empty, in the functions that have a site for their
 * entry, and makes the sites inside such a function depend on its entry. The list must be sorted,
 * and stays so.
 */
enum of_status sites_add_blocks(struct site_list *list, struct of_error *err);

#endif
