/*
 * Sorts the slices of a trace-event file by time in bounded memory. The format promises no order,
 * and most writers put a call after the calls that it made. What does not fit goes to a temporary
 * file in sorted batches, which are then merged.
 */
#ifndef TRACE_FOREIGN_SLICE_SORTER_H
#define TRACE_FOREIGN_SLICE_SORTER_H

#include "base/array.h"

enum {
	SLICE_BEGINS = -1,
	SLICE_ENDS = -2,
};

struct slice {
	int64_t time;
	int64_t duration; /* or SLICE_BEGINS or SLICE_ENDS */
	uint64_t sequence;
	uint32_t thread, symbol;
};

typedef int slice_order(const void *left, const void *right);

/* A heap with its least slice first. */
typedef ARRAY(struct slice) slice_array;

enum of_status slice_heap_push(slice_array *heap, struct slice slice, slice_order *order,
			       struct of_error *err);
struct slice slice_heap_pop(slice_array *heap, slice_order *order);

/* A zeroed sorter is empty. */
struct slice_sorter {
	/* Of two slices with one span, the later is the outer. Heeded until a batch is full. */
	bool callees_come_first;

	slice_order *order;
	uint64_t count;
	slice_array slices; /* the batch being filled; in the merge, a heap of each batch's next */
	size_t next;
	bool has_file;
	int file;
	ARRAY(struct slice_batch) batches;
};

void slice_sorter_deinit(struct slice_sorter *sorter);

/* The slice's sequence is filled in. */
enum of_status slice_sorter_add(struct slice_sorter *sorter, struct slice slice,
				struct of_error *err);
/* Call it once, and then slice_sorter_next() as often as the sorter's count says. */
enum of_status slice_sorter_finish(struct slice_sorter *sorter, struct of_error *err);
enum of_status slice_sorter_next(struct slice_sorter *sorter, struct slice *slice,
				 struct of_error *err);

#endif
