#ifndef SITES_INLINED_H
#define SITES_INLINED_H

#include "sites/sites.h"

/*
 * Adds a site for each address at which an inlined copy starts, in the functions that have a site
 * for their entry. An address that cannot take a trap becomes an unwatched range. Neither is
 * sorted.
 */
enum of_status sites_add_inlined(struct site_list *list, struct of_error *err);

#endif
