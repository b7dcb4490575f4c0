/* Finds the ordered region of a binary, and where each listed function stands in relation to it. */
#ifndef ANALYSIS_CHECK_LINEUP_H
#define ANALYSIS_CHECK_LINEUP_H

#include "binary/binary.h"

enum role {
	ROLE_FOREIGN,	/* not listed: it makes a gap */
	ROLE_COMPANION, /* not listed, but it comes with one that is, or the linker made it */
	ROLE_JUDGED,
	ROLE_EXCUSED, /* listed, but free to be anywhere */
};

enum standing {
	STANDING_OUTSIDE,
	STANDING_IN_PLACE,
	STANDING_AFTER_GAP,
	STANDING_EARLY, /* in the longest unbroken stretch of the region, but out of order */
	STANDING_LATE,
};

struct slot {
	uint32_t rank; /* for a listed function; equal ranks may come in any order */
	/* Folded code and namesakes have several claims on them, and may be at any. */
	uint32_t earliest, latest;
	uint8_t role;	  /* enum role */
	uint8_t standing; /* enum standing: the result */
	bool is_between_namesakes;
};

struct lineup {
	const struct binary *binary;
	struct slot *slots;		  /* by function */
	uint32_t first, end;		  /* the region, as indexes of functions: the result */
	uint64_t foreign_bytes;		  /* in the region */
	uint64_t bytes_between_namesakes; /* a part of those */
};

/* At least one function must have ROLE_JUDGED. */
enum of_status lineup_judge(struct lineup *lineup, struct of_error *err);

/*
 * For a judged lineup of lld's, which puts the sections that define one name side by side: what
 * lies between two namesakes shares a section with one of them.
 */
void lineup_mark_between_namesakes(struct lineup *lineup);

#endif
