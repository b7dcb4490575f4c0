/*
 * The one stream that every trace format is read into. A run starts with EVENT_RUN and lasts until
 * the next. Its events come in order of time, as far as the format knows it.
 */
#ifndef TRACE_EVENT_H
#define TRACE_EVENT_H

#include "trace/catalog.h"

/* What a run can tell, so that a command can say what it lacks. */
enum run_content {
	RUN_HAS_ORDER = 1 << 0, /* functions first appear in the order in which they first ran */
	RUN_IS_COMPLETE =
		1 << 1,		/* a function that does not appear did not run; not so if sampled */
	RUN_HAS_CALLS = 1 << 2, /* EVENT_ENTER and EVENT_EXIT */
	RUN_HAS_COSTS = 1 << 3, /* EVENT_COST, which then is the only source of self costs */
	RUN_HAS_STACKS = 1 << 4,  /* EVENT_STACK */
	RUN_HAS_EDGES = 1 << 5,	  /* EVENT_EDGE */
	RUN_HAS_DETAILS = 1 << 6, /* the events for which event_is_detail() holds */
};

/* How a recording looked at a module, where that differs from every function's entry and no more.
 */
enum watched {
	WATCHED_SOME_ENTRIES = 1 << 0, /* and not all; EVENT_UNWATCHED says which */
	WATCHED_INLINED = 1 << 1,
	WATCHED_BLOCKS = 1 << 2,
	WATCHED_DATA = 1 << 3,
};

enum unit {
	UNIT_NONE,
	UNIT_NANOSECONDS,
	UNIT_CYCLES,
	UNIT_INSTRUCTIONS,
	UNIT_SAMPLES,
	UNIT_WEIGHT, /* the format does not say */
};

/* Its strings last only as long as the event. */
struct run_header {
	const char *label;  /* what was run, or the file it was first read from; survives a merge */
	const char *source; /* the file or directory that it is being read from now */
	size_t operand;	    /* which of the command's traces that belongs to */
	unsigned content;
	enum unit time_unit; /* of event.time; UNIT_NONE if there are no times */
	enum unit cost_unit; /* of event.amount in costs and stacks */
	uint64_t weight;     /* at least 1 */
};

/* The kinds from EVENT_FIRST_CALL to EVENT_EDGE show that their symbols ran. */
enum event_kind {
	EVENT_RUN,	  /* run */
	EVENT_MODULE,	  /* module: it was loaded, whether or not anything in it ran */
	EVENT_PHASE,	  /* amount: the phase of the events that follow; 0 is start-up */
	EVENT_FIRST_CALL, /* symbol. It may repeat, as for another thread or phase */
	EVENT_ENTER,	  /* symbol */
	EVENT_EXIT,	  /* symbol. It may have no entry, and may stand for several frames */
	EVENT_COST,	  /* symbol, its own `amount`, and how many `calls` that includes */
	EVENT_STACK,	  /* frames, outermost first, and the innermost's own `amount` */
	EVENT_EDGE,	  /* `caller` called `symbol` this many `calls` */

	/* Details. Their addresses are link addresses, and hold only in the module's own build. */
	EVENT_WATCHED,	 /* module, and what was `watched` in it during this run */
	EVENT_UNWATCHED, /* module: what starts in the `size` bytes at `address` went unnoticed */
	EVENT_DATA,	 /* module: the `size` bytes of read-only data at `address` were touched */
	EVENT_INLINED,	 /* the inlined copies that start at `address`, in `symbol`, ran */
	EVENT_BLOCK, /* the `size` bytes at `address` ran, which are block `amount` of `symbol` */
};

static inline bool event_is_detail(enum event_kind kind)
{
	return kind >= EVENT_WATCHED;
}

/* Whether it names a module, and so belongs to no function, thread or time. */
static inline bool event_is_about_module(enum event_kind kind)
{
	return kind == EVENT_MODULE || (kind >= EVENT_WATCHED && kind <= EVENT_DATA);
}

struct event {
	enum event_kind kind;
	uint32_t symbol;
	uint32_t caller;
	uint32_t module;
	uint64_t process, thread; /* the pair names a thread; both are 0 if unknown */
	uint64_t time;
	uint64_t amount;
	uint64_t calls;
	uint64_t address, size;
	unsigned watched;
	const uint32_t *frames;
	size_t depth;
	const struct run_header *run;
};

/* Embed it in what consumes events, and get back with CONTAINER_OF(). */
struct event_sink {
	enum of_status (*accept)(struct event_sink *sink, const struct event *event,
				 struct of_error *err);
};

/* A NULL @sink drops the event. */
static inline enum of_status sink_accept(struct event_sink *sink, const struct event *event,
					 struct of_error *err)
{
	return sink ? sink->accept(sink, event, err) : OF_OK;
}

/* "nanoseconds", "cycles" and so on. */
const char *unit_name(enum unit unit);

#endif
