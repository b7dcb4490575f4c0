/*
 * qtrace.bb: which block started when. A record stands for any number of evenly spaced runs, and
 * the runs of different records interleave. They are put in order a window of time at once: no two
 * start in the same cycle, so each has a slot of its own, and nothing needs sorting.
 */
#ifndef TRACE_QTRACE_TIMELINE_H
#define TRACE_QTRACE_TIMELINE_H

#include "trace/qtrace/stream.h"

/* A file may stand for this many events, and this many more for each of its bytes. */
#define TIMELINE_EVENT_LIMIT 1000000000
#define TIMELINE_EVENTS_PER_BYTE 1000
/* The emulator has 1,024 at most. */
#define TIMELINE_UNFINISHED_LIMIT (1 << 20)

#define TIMELINE_WINDOW (1 << 15)

struct block_runs {
	uint64_t time; /* of the next */
	uint64_t period;
	uint32_t block;
	uint32_t further; /* how many follow the next */
};

struct block_start {
	uint32_t delay; /* from the start of the window */
	uint32_t block;
};

struct timeline {
	uint64_t window_start;
	size_t count;
	struct block_start starts[TIMELINE_WINDOW];

	struct stream stream;
	size_t block_count;
	uint64_t events_allowed, events_promised;
	struct block_runs ahead;	     /* the record last read; none of it is placed yet */
	uint64_t horizon;		     /* a file that is cut is whole only up to here */
	ARRAY(struct block_runs) unfinished; /* a heap, earliest first */
	uint32_t slots[TIMELINE_WINDOW];
	uint64_t used_slots[TIMELINE_WINDOW / 64], used_words[TIMELINE_WINDOW / 64 / 64];
};

enum of_status timeline_open(const struct qtrace_directory *directory, size_t block_count,
			     struct timeline **out, struct of_error *err);
void timeline_free(struct timeline *timeline);
DEFINE_AUTO(timeline)

/* Fills in the next window's `starts`, in order of time. At the end `count` is 0. */
enum of_status timeline_advance(struct timeline *timeline, struct of_error *err);

#endif
