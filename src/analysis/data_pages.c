#include "analysis/data_pages.h"

#include <stdlib.h>
#include <sys/param.h>

#include "sections/toolchain_data.h"

#define LARGEST_USUAL_ALIGNMENT 64

/* Counts the distinct pages of ranges that come by rising address. */
struct page_counter {
	uint64_t page_size, count, next_page;
};

static void count_range(struct page_counter *counter, uint64_t start, uint64_t end)
{
	uint64_t first = MAX(counter->next_page, start / counter->page_size);
	uint64_t past = (end - 1) / counter->page_size + 1;
	if (first >= past)
		return;
	counter->count += past - first;
	counter->next_page = past;
}

static void count_touched(const struct run_data *run, uint64_t page_size,
			  struct run_data_pages *pages)
{
	struct page_counter counter = {.page_size = page_size};
	ARRAY_EACH (stretch, run->stretches)
		count_range(&counter, stretch->start, stretch->end);
	pages->pages = counter.count;
	pages->span =
		counter.count ? counter.next_page - run->stretches.items->start / page_size : 0;
}

static uint64_t count_unlisted(const struct run_data *run, const struct resolved_data *data,
			       const bool *is_toolchain, uint64_t page_size)
{
	struct page_counter counter = {.page_size = page_size};
	const struct data_stretch *stretches = run->stretches.items;
	for (size_t i = 0; i < data->objects.count; i++) {
		uint64_t start = data->objects.items[i].address,
			 end = start + data->objects.items[i].size;
		if (data->is_listed[i] || is_toolchain[i])
			continue;
		for (size_t k = FIRST_WHERE(at, run->stretches.count, stretches[at].end > start);
		     k < run->stretches.count && stretches[k].start < end; k++)
			count_range(&counter, MAX(start, stretches[k].start),
				    MIN(end, stretches[k].end));
	}
	return counter.count;
}

/* All but the unlisted objects, and the most padding that the listed ones can need. */
static uint64_t gathered_bytes(const struct section *section, const struct resolved_data *data,
			       const bool *is_toolchain)
{
	uint64_t bytes = section->size, covered = 0;
	for (size_t i = 0; i < data->objects.count; i++) {
		const struct data_object *object = &data->objects.items[i];
		uint64_t end = object->address + object->size;
		if (!object->is_read_only || end <= covered)
			continue;
		if (data->is_listed[i])
			bytes += MIN(object->address & -object->address, LARGEST_USUAL_ALIGNMENT);
		else if (!is_toolchain[i])
			bytes -= end - MAX(covered, object->address);
		covered = end;
	}
	return bytes;
}

enum of_status data_pages_count(const struct data_pages_request *request, struct data_pages *result,
				struct of_error *err)
{
	SCOPED(touched_data) struct touched_data touched = {0};
	TRY(touched_data_init(&touched, request->profile, request->is_chosen, request->binary,
			      err));
	const struct section *section = binary_read_only_data(request->binary);
	if (!touched.watched_runs || !section)
		return OF_OK;
	uint64_t page_size = request->page_size;
	struct page_counter all = {.page_size = page_size};
	count_range(&all, section->address, section->address + section->size);
	result->section_pages = all.count;
	const struct resolved_data *listed = request->listed;
	AUTO_FREE bool *is_toolchain = NULL;
	if (listed && listed->listed.count) {
		TRY(toolchain_find_data(request->binary, &listed->objects, &is_toolchain, err));
		/* The section may start anywhere in a page. */
		uint64_t pages = gathered_bytes(section, listed, is_toolchain) / page_size + 2;
		result->gathered_pages = MIN(pages, all.count + 1);
	}
	for (size_t i = 0; i < touched.runs.count; i++) {
		const struct run_data *run = &touched.runs.items[i];
		struct run_data_pages pages = {.header = &request->profile->runs.items[i].header};
		if (!run->was_watched)
			continue;
		count_touched(run, page_size, &pages);
		if (is_toolchain)
			pages.unlisted_pages = count_unlisted(run, listed, is_toolchain, page_size);
		TRY(ARRAY_PUSH(result->runs, pages, err));
	}
	return OF_OK;
}

void data_pages_deinit(struct data_pages *result)
{
	free(result->runs.items);
}
