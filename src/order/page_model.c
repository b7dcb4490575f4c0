#include "order/page_model.h"

#include <inttypes.h>
#include <stdlib.h>

enum of_status page_size_check(uint64_t page_size, struct of_error *err)
{
	if (page_size < 64 || page_size > 1 << 30 || page_size & (page_size - 1))
		return FAIL(err, OF_E_USAGE,
			    "a page cannot have %" PRIu64 " bytes; give a power of two from 64 to "
			    "1G, such as 4096 or 16K",
			    page_size);
	return OF_OK;
}

/* Numbers the pages of the next function by address. Only the last pages so far can be its own. */
static enum of_status add_pages(struct page_grid *grid, uint64_t address, uint64_t size,
				struct page_span *span, struct of_error *err)
{
	unsigned bits = __builtin_ctzll(grid->page_size);
	uint64_t first = address >> bits;
	uint64_t count = page_floor((address & (grid->page_size - 1)) + size, grid->page_size);
	uint64_t known = grid->addresses.count;
	uint64_t behind = known ? (grid->addresses.items[known - 1] >> bits) - first : 0;
	uint64_t start = behind < known ? known - 1 - behind : known;
	if (start + count > PAGE_COUNT_LIMIT)
		return FAIL(err, OF_E_LIMIT,
			    "%s: its code fills more than the limit of %" PRIu32
			    " pages; use a larger page size",
			    grid->binary->path, PAGE_COUNT_LIMIT);
	for (uint64_t page = known; page < start + count; page++)
		TRY(ARRAY_PUSH(grid->addresses, (first + page - start) << bits, err));
	*span = (struct page_span){start, start + count - 1, size};
	return OF_OK;
}

enum of_status page_grid_init(struct page_grid *grid, const struct layout *layout,
			      uint64_t page_size, struct of_error *err)
{
	index_array all = {layout->sequence, layout->binary->functions.count, 0};
	return page_grid_init_for(grid, layout, &all, page_size, err);
}

enum of_status page_grid_init_for(struct page_grid *grid, const struct layout *layout,
				  const index_array *functions, uint64_t page_size,
				  struct of_error *err)
{
	TRY(page_size_check(page_size, err));
	const struct binary *binary = layout->binary;
	grid->binary = binary;
	grid->page_size = page_size;
	TRY(ALLOCATE(grid->spans, binary->functions.count, err));
	ARRAY_EACH (function, *functions)
		TRY(add_pages(grid, layout->addresses[*function], layout->sizes[*function],
			      &grid->spans[*function], err));
	TRY(ALLOCATE(grid->touched, grid->addresses.count, err));
	TRY(ALLOCATE(grid->first_touch, grid->addresses.count, err));
	for (size_t page = 0; page < grid->addresses.count; page++)
		grid->first_touch[page] = NO_INDEX;
	return OF_OK;
}

void page_grid_deinit(struct page_grid *grid)
{
	free(grid->addresses.items);
	free(grid->spans);
	free(grid->first_touch);
	free(grid->touched);
}

static uint32_t touch(struct page_grid *grid, uint32_t code, uint32_t step)
{
	struct page_span span = grid->spans[code];
	for (uint32_t page = span.first; page <= span.last; page++) {
		if (grid->first_touch[page] != NO_INDEX)
			continue;
		grid->first_touch[page] = step;
		grid->touched[grid->touched_count++] = page;
	}
	return span.size;
}

struct page_usage page_grid_replay(struct page_grid *grid, const first_call_array *calls,
				   uint32_t *curve)
{
	while (grid->touched_count)
		grid->first_touch[grid->touched[--grid->touched_count]] = NO_INDEX;
	struct page_usage usage = {.functions = calls->count};
	for (uint32_t step = 0; step < calls->count; step++) {
		for (uint32_t code = calls->items[step].id; code != NO_INDEX;
		     code = binary_next_block(grid->binary, code))
			usage.bytes += touch(grid, code, step);
		usage.area += grid->touched_count;
		usage.floor_area += page_floor(usage.bytes, grid->page_size);
		if (curve)
			curve[step] = grid->touched_count;
	}
	usage.pages = grid->touched_count;
	usage.floor = page_floor(usage.bytes, grid->page_size);
	return usage;
}
