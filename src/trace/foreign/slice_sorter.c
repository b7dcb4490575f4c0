#include "trace/foreign/slice_sorter.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/heap.h"
#include "base/path.h"

enum {
	BATCH_SIZE = 1 << 17,
	SLICES_PER_READ = 32,
};

struct slice_batch {
	uint64_t unread, end; /* positions in the file, in slices */
	size_t next, count;
	struct slice buffer[SLICES_PER_READ];
};

#define COMES_FIRST(a, b) (order(a, b) < 0)

enum of_status slice_heap_push(slice_array *heap, struct slice slice, slice_order *order,
			       struct of_error *err)
{
	TRY(ARRAY_PUSH(*heap, slice, err));
	HEAP_SETTLE_LAST(*heap, COMES_FIRST);
	return OF_OK;
}

struct slice slice_heap_pop(slice_array *heap, slice_order *order)
{
	struct slice least = heap->items[0];
	heap->items[0] = heap->items[--heap->count];
	HEAP_SETTLE_FIRST(*heap, COMES_FIRST);
	return least;
}

/* At one time: begins and ends as they were written, then whole slices from the longest. */
static int compare_spans(const struct slice *a, const struct slice *b)
{
	if (a->time != b->time)
		return COMPARE(a->time, b->time);
	return COMPARE(b->duration < 0 ? INT64_MAX : b->duration,
		       a->duration < 0 ? INT64_MAX : a->duration);
}

static int callers_first(const void *left, const void *right)
{
	const struct slice *a = left, *b = right;
	int order = compare_spans(a, b);
	return order ? order : COMPARE(a->sequence, b->sequence);
}

static int callees_first(const void *left, const void *right)
{
	const struct slice *a = left, *b = right;
	bool are_nested = a->duration > 0 && compare_spans(a, b) == 0;
	return are_nested ? COMPARE(b->sequence, a->sequence) : callers_first(a, b);
}

void slice_sorter_deinit(struct slice_sorter *sorter)
{
	if (sorter->has_file)
		close(sorter->file);
	free(sorter->slices.items);
	free(sorter->batches.items);
}

static enum of_status file_failed(struct of_error *err)
{
	return FAIL_SYSTEM(err,
			   "%s: cannot sort a long trace's events here (TMPDIR names another "
			   "directory)",
			   temporary_directory());
}

static enum of_status open_file(struct slice_sorter *sorter, struct of_error *err)
{
	SCOPED(arena) struct arena arena = {0};
	const char *path;
	TRY(arena_format(&arena, &path, err, "%s/orderfile-XXXXXX", temporary_directory()));
	sorter->file = mkostemp((char *)path, O_CLOEXEC);
	if (sorter->file < 0)
		return file_failed(err);
	sorter->has_file = true;
	unlink(path);
	return OF_OK;
}

static void sort_batch(struct slice_sorter *sorter)
{
	if (!sorter->order)
		sorter->order = sorter->callees_come_first ? callees_first : callers_first;
	ARRAY_SORT(sorter->slices, sorter->order);
}

static enum of_status write_batch(struct slice_sorter *sorter, struct of_error *err)
{
	if (!sorter->has_file)
		TRY(open_file(sorter, err));
	sort_batch(sorter);
	const char *bytes = (const char *)sorter->slices.items;
	for (size_t left = sorter->slices.count * sizeof(struct slice); left;) {
		ssize_t written = TEMP_FAILURE_RETRY(write(sorter->file, bytes, left));
		if (written < 0)
			return file_failed(err);
		bytes += written;
		left -= written;
	}
	struct slice_batch batch = {.unread = sorter->count - sorter->slices.count,
				    .end = sorter->count};
	sorter->slices.count = 0;
	return ARRAY_PUSH(sorter->batches, batch, err);
}

enum of_status slice_sorter_add(struct slice_sorter *sorter, struct slice slice,
				struct of_error *err)
{
	if (sorter->slices.count == BATCH_SIZE)
		TRY(write_batch(sorter, err));
	slice.sequence = sorter->count++;
	return ARRAY_PUSH(sorter->slices, slice, err);
}

/* Moves a batch's next slice, if it has one, to the heap. */
static enum of_status draw_from(struct slice_sorter *sorter, struct slice_batch *batch,
				struct of_error *err)
{
	if (batch->next == batch->count) {
		uint64_t left = batch->end - batch->unread;
		if (!left)
			return OF_OK;
		batch->next = 0;
		batch->count = left < SLICES_PER_READ ? left : SLICES_PER_READ;
		ssize_t size = batch->count * sizeof(struct slice);
		errno = EIO;
		if (pread(sorter->file, batch->buffer, size,
			  batch->unread * sizeof(struct slice)) != size)
			return file_failed(err);
		batch->unread += batch->count;
	}
	return slice_heap_push(&sorter->slices, batch->buffer[batch->next++], sorter->order, err);
}

enum of_status slice_sorter_finish(struct slice_sorter *sorter, struct of_error *err)
{
	if (!sorter->has_file) {
		sort_batch(sorter);
		return OF_OK;
	}
	TRY(write_batch(sorter, err));
	ARRAY_EACH (batch, sorter->batches)
		TRY(draw_from(sorter, batch, err));
	return OF_OK;
}

enum of_status slice_sorter_next(struct slice_sorter *sorter, struct slice *slice,
				 struct of_error *err)
{
	if (!sorter->has_file) {
		*slice = sorter->slices.items[sorter->next++];
		return OF_OK;
	}
	*slice = slice_heap_pop(&sorter->slices, sorter->order);
	return draw_from(sorter, &sorter->batches.items[slice->sequence / BATCH_SIZE], err);
}
