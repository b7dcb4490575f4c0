/*
 * Merges the runtime's logs by time. A log's blocks are in order of their start, so each is read
 * only when its time has come, and memory grows with the threads that overlap, not with the events.
 */
#include <stdlib.h>
#include <string.h>

#include "base/heap.h"
#include "trace/runtime_log/symbols.h"
#include "trace/runtime_log/unwinding.h"

/* A log that waits for its next block's time, or a block that is being replayed. */
struct source {
	uint64_t time;
	uint64_t rank; /* settles ties: logs come first, as they may hold a module, then older
			  blocks */
	struct runtime_log *log;
	struct log_block *block; /* NULL for a log that has not been started */
	uint32_t next_record;
	uint32_t space;
};

struct merge {
	struct trace_reading *reading;
	ARRAY(struct runtime_log) logs;
	ARRAY(struct source) heap;
	struct log_symbols symbols;
	struct unwinder unwinder;
	uint64_t start_time, next_rank;
	uint32_t phase;
};

static void merge_deinit(struct merge *merge)
{
	ARRAY_EACH (source, merge->heap)
		free(source->block);
	ARRAY_EACH (log, merge->logs)
		runtime_log_deinit(log);
	free(merge->heap.items);
	free(merge->logs.items);
	unwinder_deinit(&merge->unwinder);
	log_symbols_deinit(&merge->symbols);
}

static bool comes_before(const struct source *a, const struct source *b)
{
	return a->time != b->time ? a->time < b->time : a->rank < b->rank;
}

static enum of_status add_source(struct merge *merge, struct source source, struct of_error *err)
{
	TRY(ARRAY_PUSH(merge->heap, source, err));
	HEAP_SETTLE_LAST(merge->heap, comes_before);
	return OF_OK;
}

static void settle_first(struct merge *merge)
{
	HEAP_SETTLE_FIRST(merge->heap, comes_before);
}

static void drop_first(struct merge *merge)
{
	struct source *first = merge->heap.items;
	struct log_block *finished = first->block;
	memmove(first, &first[--merge->heap.count], sizeof *first);
	settle_first(merge);
	free(finished);
}

/* Takes over *@block if it has records. */
static enum of_status admit(struct merge *merge, struct runtime_log *log, struct log_block **block,
			    struct of_error *err)
{
	struct source source = {.log = log, .block = *block};
	TRY(log_symbols_space(&merge->symbols, log, source.block->process, &source.space, err));
	if (source.block->is_module)
		return log_symbols_load(&merge->symbols, source.space, &source.block->module, err);
	if (source.block->record_count == 0)
		return OF_OK;
	source.time = source.block->records[0].time;
	source.rank = merge->next_rank++;
	TRY(add_source(merge, source, err));
	*block = NULL;
	return OF_OK;
}

static enum of_status advance_log(struct merge *merge, struct of_error *err)
{
	struct source *first = merge->heap.items;
	struct runtime_log *log = first->log;
	AUTO_FREE struct log_block *due = TAKE(first->block);
	TRY(runtime_log_next(log, &first->block, err));
	if (first->block) {
		first->time = first->block->time;
		settle_first(merge);
	} else {
		drop_first(merge);
	}
	return due ? admit(merge, log, &due, err) : OF_OK;
}

static enum of_status advance_block(struct merge *merge, struct of_error *err)
{
	struct source *first = merge->heap.items;
	const struct log_block *block = first->block;
	if (block->phase != merge->phase) {
		merge->phase = block->phase;
		struct event event = {.kind = EVENT_PHASE, .amount = block->phase};
		TRY(sink_accept(merge->reading->sink, &event, err));
	}
	const struct log_record *record = &block->records[first->next_record++];
	struct event event = {.kind = record->kind,
			      .process = block->process,
			      .thread = block->thread,
			      .time = record->time - merge->start_time};
	TRY(log_symbols_find(&merge->symbols, first->space, record->address, &event.symbol, err));
	TRY(unwinder_follow(&merge->unwinder, &event, record, first->log->image, err));
	TRY(sink_accept(merge->reading->sink, &event, err));
	if (first->next_record < block->record_count) {
		first->time = record[1].time;
		settle_first(merge);
	} else {
		drop_first(merge);
	}
	return OF_OK;
}

static enum of_status begin_run(struct merge *merge, struct of_error *err)
{
	struct trace_reading *reading = merge->reading;
	struct run_header header = {.content = RUN_HAS_ORDER | RUN_IS_COMPLETE,
				    .time_unit = UNIT_NANOSECONDS};
	size_t without_calls = 0;
	TRY(ARRAY_EXTEND(merge->logs, reading->file_count, err));
	ARRAY_EACH (log, merge->logs) {
		TRY(runtime_log_init(log, reading, merge->next_rank, err));
		TRY(add_source(
			merge,
			(struct source){.time = log->time, .rank = merge->next_rank++, .log = log},
			err));
		if (log->time < merge->start_time)
			merge->start_time = log->time;
		without_calls += !log->has_calls;
		if (log->has_calls)
			header.content |= RUN_HAS_CALLS;
		if (!log->is_complete)
			header.content &= ~RUN_IS_COMPLETE;
	}
	if (without_calls && header.content & RUN_HAS_CALLS)
		warnings_add(reading->warnings,
			     "%s: %zu of its %zu logs have first calls only, so they add no times "
			     "or counts; keep each mode's logs in a directory of their own",
			     reading->source, without_calls, merge->logs.count);
	return reading_begin_run(reading, header, err);
}

static enum of_status read_logs(struct trace_reading *reading, struct of_error *err)
{
	SCOPED(merge)
	struct merge merge = {.reading = reading,
			      .symbols.reading = reading,
			      .unwinder.reading = reading,
			      .start_time = UINT64_MAX};
	TRY(begin_run(&merge, err));
	while (merge.heap.count)
		TRY(merge.heap.items[0].rank < merge.logs.count ? advance_log(&merge, err)
								: advance_block(&merge, err));
	return OF_OK;
}

static bool recognizes(const struct trace_head *head)
{
	/* Without its newline, so that a log that was copied as text is still ours to refuse. */
	return strncmp(head->text, RUNTIME_LOG_MAGIC, sizeof RUNTIME_LOG_MAGIC - 2) == 0;
}

const struct trace_reader runtime_log_reader = {
	.name = "runtime",
	.summary = "logs of the instrumentation runtime, liborderfile-rt",
	.recognizes = recognizes,
	.joins_files = true,
	.read = read_logs,
};
