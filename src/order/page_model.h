/*
 * Replays first calls over a layout, and counts the pages that they touch. A function that runs is
 * taken to touch every page that it, or one of its blocks, lies in.
 */
#ifndef ORDER_PAGE_MODEL_H
#define ORDER_PAGE_MODEL_H

#include "order/layout.h"
#include "profile/profile.h"

#define DEFAULT_PAGE_SIZE 4096
#define PAGE_COUNT_LIMIT ((uint32_t)1 << 24)

struct page_span {
	uint32_t first, last;
	uint32_t size; /* of the function, kept here so that a replay reads nothing else */
};

/* The pages that hold any function, numbered from 0 by rising address. */
struct page_grid {
	const struct binary *binary;
	uint64_t page_size;
	ARRAY(uint64_t) addresses; /* by page */
	struct page_span *spans;   /* by function */

	/* Of the latest replay: */
	uint32_t *first_touch; /* by page: the index of the call that touched it, or NO_INDEX */
	uint32_t *touched;     /* pages, in order of first touch */
	size_t touched_count;
};

struct page_usage {
	uint64_t functions, bytes; /* that ran */
	uint64_t pages;
	uint64_t floor;	     /* the bytes divided by the page size, rounded up */
	uint64_t area;	     /* the pages touched so far, added up after each call */
	uint64_t floor_area; /* the same for the floor */
};

/* Fails with OF_E_USAGE unless @page_size is a power of two from 64 bytes to 1 GiB. */
enum of_status page_size_check(uint64_t page_size, struct of_error *err);

/* Fills in a zeroed @grid. It borrows the layout's binary, but not the layout. */
enum of_status page_grid_init(struct page_grid *grid, const struct layout *layout,
			      uint64_t page_size, struct of_error *err);
/* The same, but faster: with only the pages of @functions (blocks too), by rising address. */
enum of_status page_grid_init_for(struct page_grid *grid, const struct layout *layout,
				  const index_array *functions, uint64_t page_size,
				  struct of_error *err);
void page_grid_deinit(struct page_grid *grid);

/*
 * @calls are those of a module_run. @curve, unless NULL, has room for each call, and gets the
 * pages touched up to and including it.
 */
struct page_usage page_grid_replay(struct page_grid *grid, const first_call_array *calls,
				   uint32_t *curve);

static inline uint64_t page_floor(uint64_t bytes, uint64_t page_size)
{
	return (bytes + page_size - 1) >> __builtin_ctzll(page_size);
}

/* Pages over the floor: 1 if the functions lie together, and for a run in which nothing ran. */
static inline double page_usage_ratio(const struct page_usage *usage)
{
	return usage->floor ? (double)usage->pages / usage->floor : 1;
}

static inline double page_usage_area_ratio(const struct page_usage *usage)
{
	return usage->floor_area ? (double)usage->area / usage->floor_area : 1;
}

#endif
