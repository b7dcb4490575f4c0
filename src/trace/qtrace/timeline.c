#include "trace/qtrace/timeline.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/heap.h"

/* A file up to this size is checked against the limit before any of it is expanded. */
#define SMALL_FILE_SIZE (1 << 20)

static enum of_status count_events(struct timeline *timeline, uint64_t further,
				   struct of_error *err)
{
	if (further < timeline->events_allowed - timeline->events_promised &&
	    further <= UINT32_MAX) {
		timeline->events_promised += further + 1;
		return OF_OK;
	}
	return FAIL(err, OF_E_LIMIT,
		    "%s: its repeats expand past the limit of %" PRIu64
		    " events for a file of this size; it is probably damaged, so record the trace "
		    "again",
		    timeline->stream.input->name, timeline->events_allowed);
}

static enum of_status read_ahead(struct timeline *timeline, struct of_error *err)
{
	struct stream *stream = &timeline->stream;
	struct block_runs *runs = &timeline->ahead;
	uint64_t time_before = runs->time, span;
	TRY(stream_prepare(stream, err));
	runs->block += stream_take_difference(stream);
	stream->has_ended = stream_take_step(stream, &runs->time) == 0;
	uint64_t further = stream_take_unsigned(stream);
	runs->further = further;
	runs->period = further ? stream_take_unsigned(stream) : 0;
	if (further && (!runs->period || __builtin_mul_overflow(further, runs->period, &span) ||
			span > INT64_MAX))
		stream->is_damaged = true;
	if (runs->block >= timeline->block_count && !stream->has_ended) {
		/* A killed emulator may have written a run, and not yet its block. */
		stream->is_cut |= stream->directory->is_raw;
		stream->is_damaged = true;
	}
	if (stream->is_cut)
		timeline->horizon = time_before;
	TRY(stream_end_record(stream, err));
	return stream->has_ended ? OF_OK : count_events(timeline, further, err);
}

static enum of_status start_reading(struct timeline *timeline,
				    const struct qtrace_directory *directory, off_t *size,
				    struct of_error *err)
{
	stream_deinit(&timeline->stream);
	TRY(stream_open(&timeline->stream, directory, "qtrace.bb", false, err));
	struct stat status;
	if (fstat(timeline->stream.input->descriptor, &status) != 0)
		return FAIL_SYSTEM(err, "%s: cannot read", timeline->stream.input->name);
	*size = status.st_size;
	timeline->events_allowed =
		TIMELINE_EVENT_LIMIT + TIMELINE_EVENTS_PER_BYTE * (uint64_t)*size;
	timeline->events_promised = 0;
	timeline->ahead = (struct block_runs){0};
	timeline->horizon = UINT64_MAX;
	return read_ahead(timeline, err);
}

enum of_status timeline_open(const struct qtrace_directory *directory, size_t block_count,
			     struct timeline **out, struct of_error *err)
{
	AUTO(timeline) struct timeline *timeline = NULL;
	TRY(ALLOCATE(timeline, 1, err));
	timeline->block_count = block_count;
	struct qtrace_directory silent = *directory;
	silent.warnings = NULL;
	off_t size;
	TRY(start_reading(timeline, &silent, &size, err));
	while (size <= SMALL_FILE_SIZE && !timeline->stream.has_ended)
		TRY(read_ahead(timeline, err));
	TRY(start_reading(timeline, directory, &size, err));
	*out = TAKE(timeline);
	return OF_OK;
}

void timeline_free(struct timeline *timeline)
{
	if (!timeline)
		return;
	stream_deinit(&timeline->stream);
	free(timeline->unfinished.items);
	free(timeline);
}

static bool starts_earlier(const struct block_runs *a, const struct block_runs *b)
{
	return a->time < b->time;
}

static enum of_status add_unfinished(struct timeline *timeline, struct block_runs runs,
				     struct of_error *err)
{
	if (timeline->unfinished.count == TIMELINE_UNFINISHED_LIMIT)
		return FAIL(err, OF_E_LIMIT,
			    "%s: more than the limit of %d blocks repeat at once; it is probably "
			    "damaged, so record the trace again",
			    timeline->stream.input->name, TIMELINE_UNFINISHED_LIMIT);
	TRY(ARRAY_PUSH(timeline->unfinished, runs, err));
	HEAP_SETTLE_LAST(timeline->unfinished, starts_earlier);
	return OF_OK;
}

/* Gives a slot to each of the runs that start in the window. Returns whether any are left. */
static inline bool place_runs(struct timeline *timeline, struct block_runs *runs, bool *collides)
{
	for (uint64_t slot; (slot = runs->time - timeline->window_start) < TIMELINE_WINDOW;) {
		uint64_t bit = 1ull << slot % 64;
		*collides |= (timeline->used_slots[slot / 64] & bit) != 0;
		timeline->used_slots[slot / 64] |= bit;
		timeline->used_words[slot / 64 / 64] |= 1ull << slot / 64 % 64;
		timeline->slots[slot] = runs->block;
		if (runs->further-- == 0)
			return false;
		runs->time += runs->period;
	}
	return true;
}

static enum of_status fill_window(struct timeline *timeline, struct of_error *err)
{
	uint64_t start = timeline->window_start;
	bool collides = false;
	while (!collides && timeline->unfinished.count &&
	       timeline->unfinished.items->time - start < TIMELINE_WINDOW) {
		struct block_runs runs = *timeline->unfinished.items;
		if (!place_runs(timeline, &runs, &collides))
			runs = timeline->unfinished.items[--timeline->unfinished.count];
		*timeline->unfinished.items = runs;
		HEAP_SETTLE_FIRST(timeline->unfinished, starts_earlier);
	}
	while (!collides && !timeline->stream.has_ended &&
	       timeline->ahead.time - start < TIMELINE_WINDOW) {
		struct block_runs runs = timeline->ahead;
		if (place_runs(timeline, &runs, &collides))
			TRY(add_unfinished(timeline, runs, err));
		TRY(read_ahead(timeline, err));
	}
	if (collides)
		return FAIL(
			err, OF_E_INPUT,
			"%s: the file is damaged: two blocks start in the same cycle, soon after "
			"%" PRIu64 "; copy or record the trace again",
			timeline->stream.input->name, start);
	return OF_OK;
}

static void collect_starts(struct timeline *timeline)
{
	struct block_start *next = timeline->starts;
	for (size_t group = 0; group < COUNT_OF(timeline->used_words); group++) {
		for (uint64_t words = timeline->used_words[group]; words; words &= words - 1) {
			size_t word = 64 * group + __builtin_ctzll(words);
			for (uint64_t used = timeline->used_slots[word]; used; used &= used - 1) {
				uint32_t slot = 64 * word + __builtin_ctzll(used);
				*next++ = (struct block_start){slot, timeline->slots[slot]};
			}
			timeline->used_slots[word] = 0;
		}
		timeline->used_words[group] = 0;
	}
	while (next > timeline->starts &&
	       timeline->window_start + next[-1].delay > timeline->horizon)
		next--;
	timeline->count = next - timeline->starts;
}

enum of_status timeline_advance(struct timeline *timeline, struct of_error *err)
{
	uint64_t start = timeline->stream.has_ended ? UINT64_MAX : timeline->ahead.time;
	if (timeline->unfinished.count && timeline->unfinished.items->time < start)
		start = timeline->unfinished.items->time;
	timeline->window_start = start;
	TRY(fill_window(timeline, err));
	collect_starts(timeline);
	return OF_OK;
}
