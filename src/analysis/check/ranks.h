/* The places that an order allows each function, and the unlisted code that comes along. */
#ifndef ANALYSIS_CHECK_RANKS_H
#define ANALYSIS_CHECK_RANKS_H

#include "analysis/check/lineup.h"
#include "linker/linker.h"
#include "order/resolve.h"

/* The listed functions must have their roles already. This adds ranks, and ROLE_COMPANION. */
enum of_status lineup_assign_ranks(struct lineup *lineup, const struct resolved_order *resolved,
				   enum linker linker, struct of_error *err);

#endif
