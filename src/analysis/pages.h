/* The pages that each run touches in one layout, against the floor. */
#ifndef ANALYSIS_PAGES_H
#define ANALYSIS_PAGES_H

#include "analysis/data_pages.h"
#include "order/blocks/layout.h"
#include "order/page_model.h"
#include "profile/module_profile.h"

enum {
	STANDARD_PAGE_SIZE_COUNT = 3,
	PAGE_MAP_CELLS = 256,
};

/* 4, 16 and 64 KiB. */
extern const uint64_t standard_page_sizes[STANDARD_PAGE_SIZE_COUNT];

struct run_pages {
	const struct run_header *header;
	struct page_usage usage; /* at the page size that was asked for */
	struct page_usage standard[STANDARD_PAGE_SIZE_COUNT];
	/* The same by basic blocks, from block_pages_count(); worth showing if any ran. */
	struct block_usage blocks, standard_blocks[STANDARD_PAGE_SIZE_COUNT];
};

/* The code from start to end, in cells of equally many pages. */
struct page_map {
	uint32_t pages_per_cell;
	uint32_t cell_count;
	uint32_t touched[PAGE_MAP_CELLS]; /* by cell: its pages that any run touches */
};

struct pages_result {
	const struct binary *binary;
	uint64_t page_size;
	uint64_t code_pages; /* those that hold any function */
	ARRAY(struct run_pages) runs;
	struct page_map map;
	struct data_pages data; /* left for data_pages_count(), and only as linked */
};

/* Fills in a zeroed @result, which borrows from @view. */
enum of_status pages_count(const struct module_profile *view, const struct layout *layout,
			   uint64_t page_size, struct pages_result *result, struct of_error *err);
void pages_result_deinit(struct pages_result *result);

/* Pages over the floor, as the mean of the runs in which something ran. */
double pages_mean_ratio(const struct pages_result *result);

/* The run that is furthest over its floor, or NULL if nothing ran. */
const struct run_pages *pages_worst_run(const struct pages_result *result);

/* Fails with OF_E_CHECK if a run is over @max_ratio times its floor. @subject is for the message.
 */
enum of_status pages_check_floor(const struct pages_result *result, double max_ratio,
				 const char *subject, struct of_error *err);

#endif
