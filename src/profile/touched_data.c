#include "profile/touched_data.h"

#include <stdlib.h>
#include <sys/param.h>

#include "binary/data.h"
#include "profile/module_details.h"

static bool watches_data(const struct run_detail *detail)
{
	return detail->kind == EVENT_WATCHED && detail->watched & WATCHED_DATA;
}

bool profile_has_data(const struct profile *profile, const bool *is_chosen)
{
	ARRAY_EACH (run, profile->runs)
		ARRAY_EACH (detail, run->details)
			if (is_chosen[detail->module] && watches_data(detail))
				return true;
	return false;
}

static int by_start(const void *a, const void *b)
{
	return COMPARE(((const struct data_stretch *)a)->start,
		       ((const struct data_stretch *)b)->start);
}

static void join_stretches(struct run_data *data)
{
	ARRAY_SORT(data->stretches, by_start);
	struct data_stretch *joined = data->stretches.items;
	size_t count = 0;
	ARRAY_EACH (stretch, data->stretches) {
		if (count && stretch->start <= joined[count - 1].end)
			joined[count - 1].end = MAX(joined[count - 1].end, stretch->end);
		else
			joined[count++] = *stretch;
	}
	data->stretches.count = count;
}

static enum of_status read_run(const struct profile_run *run, const bool *addresses_hold,
			       const struct section *section, struct run_data *data,
			       struct of_error *err)
{
	ARRAY_EACH (detail, run->details) {
		if (!addresses_hold[detail->module])
			continue;
		data->was_watched |= watches_data(detail);
		if (detail->kind != EVENT_DATA || !section)
			continue;
		uint64_t end = detail->address + MIN(detail->size, UINT64_MAX - detail->address);
		struct data_stretch stretch = {MAX(detail->address, section->address),
					       MIN(end, section->address + section->size)};
		if (stretch.start < stretch.end)
			TRY(ARRAY_PUSH(data->stretches, stretch, err));
	}
	join_stretches(data);
	return OF_OK;
}

enum of_status touched_data_init(struct touched_data *touched, const struct profile *profile,
				 const bool *is_chosen, const struct binary *binary,
				 struct of_error *err)
{
	TRY(ARRAY_EXTEND(touched->runs, profile->runs.count, err));
	if (!profile_has_data(profile, is_chosen))
		return OF_OK;
	SCOPED(module_details) struct module_details details = {0};
	TRY(module_details_init(&details, profile, is_chosen, binary, err));
	for (size_t i = 0; i < profile->runs.count; i++) {
		TRY(read_run(&profile->runs.items[i], details.addresses_hold,
			     binary_read_only_data(binary), &touched->runs.items[i], err));
		touched->watched_runs += touched->runs.items[i].was_watched;
	}
	return OF_OK;
}

void touched_data_deinit(struct touched_data *touched)
{
	ARRAY_EACH (run, touched->runs)
		free(run->stretches.items);
	free(touched->runs.items);
}

uint64_t run_data_overlap(const struct run_data *run, uint64_t address, uint64_t size)
{
	const struct data_stretch *stretches = run->stretches.items;
	uint64_t end = address + size, bytes = 0;
	for (size_t i = FIRST_WHERE(k, run->stretches.count, stretches[k].end > address);
	     i < run->stretches.count && stretches[i].start < end; i++)
		bytes += MIN(end, stretches[i].end) - MAX(address, stretches[i].start);
	return bytes;
}
