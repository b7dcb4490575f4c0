/*
 * Finds the ordered region of a binary: the stretch in which listed functions are densest. In it,
 * the longest sequence that follows the order is in place, so one function moved far is one miss.
 */
#ifndef ANALYSIS_CHECK_REGION_H
#define ANALYSIS_CHECK_REGION_H

#include "binary/binary.h"

/* What the order asks of a function. */
enum demand {
	MUST_STAY_OUT,	/* it is not listed, and would make a gap */
	MAY_COME_ALONG, /* it is not listed, but moves with one that is, or the linker made it */
	MUST_BE_IN_PLACE,
	MAY_BE_OUT_OF_PLACE, /* it is listed, but has an excuse */
};

enum position {
	POSITION_OUTSIDE,
	POSITION_IN_PLACE,
	POSITION_AFTER_GAP,
	POSITION_EARLY, /* in the longest unbroken stretch of the region, but out of order */
	POSITION_LATE,
};

struct place {
	uint32_t rank; /* for a listed function; equal ranks may come in any order */
	/* Several entries may move folded code and namesakes, which may be at the rank of any. */
	uint32_t earliest, latest;
	uint8_t demand;		/* enum demand */
	uint8_t position;	/* enum position: the result */
	bool may_share_section; /* a guess: with a namesake that lld has moved */
};

struct region {
	const struct binary *binary;
	struct place *places; /* by function */

	/* The result, as indexes of functions: */
	uint32_t first, end;
	uint32_t wide_first, wide_end; /* with whatever adjoins it and is free to be there */
	uint64_t gap_bytes;
};

static inline bool place_is_listed(const struct place *place)
{
	return place->demand >= MUST_BE_IN_PLACE;
}

/* At least one function must have MUST_BE_IN_PLACE. */
enum of_status region_find(struct region *region, struct of_error *err);

/* Whether the function would make a gap in the region. */
bool region_is_stranger(const struct region *region, uint32_t function);

#endif
