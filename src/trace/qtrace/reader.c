/* Replays an emulator trace block by block, as entries, exits and costs. */
#include <stdlib.h>

#include "trace/qtrace/methods.h"
#include "trace/qtrace/timeline.h"

/* The layout of a block whose place is the same in every process. */
#define EVERY_LAYOUT UINT32_MAX
/* A system has more blocks than fit in the cache, so each is fetched this many events early. */
#define PREFETCH_DISTANCE 8

/* qtrace.exc: the next block that an exception may have cut short. */
struct next_exception {
	struct stream stream;
	uint64_t event_number; /* from 1 */
	uint64_t instructions; /* how many had begun */
};

struct replay {
	struct qtrace_directory directory;
	block_array blocks;
	struct guest_system system;
	struct method_stream methods;
	struct next_exception exception;
	uint64_t event_number;
	uint64_t next_record_time;
	struct event cost; /* of the blocks since the last change; its symbol may be NO_INDEX */
};

static void replay_deinit(struct replay *replay)
{
	free(replay->blocks.items);
	guest_system_deinit(&replay->system);
	method_stream_deinit(&replay->methods);
	stream_deinit(&replay->exception.stream);
}

static enum of_status find_next_exception(struct replay *replay, struct of_error *err)
{
	struct next_exception *next = &replay->exception;
	struct stream *stream = &next->stream;
	while (!stream->has_ended && next->event_number <= replay->event_number) {
		TRY(stream_prepare(stream, err));
		uint64_t delay = stream_take_unsigned(stream),
			 address = stream_take_unsigned(stream);
		stream_take_step(stream, &next->event_number);
		/* The program counter, the block and its time add nothing. */
		for (int i = 0; i < 3; i++)
			stream_take_unsigned(stream);
		next->instructions = stream_take_unsigned(stream);
		stream->has_ended = !delay && !address;
		TRY(stream_end_record(stream, err));
	}
	if (stream->has_ended)
		next->event_number = 0;
	return OF_OK;
}

static enum of_status take_exception(struct replay *replay, const struct translated_block *block,
				     struct of_error *err)
{
	struct last_block *last = &replay->system.current->stack.last;
	uint32_t end = block->address + replay->exception.instructions * block->instruction_size;
	if (end < block->end) {
		last->end = end;
		last->ending = ENDS_PLAINLY;
	}
	return find_next_exception(replay, err);
}

static inline enum of_status end_cost(struct replay *replay, uint64_t time, struct of_error *err)
{
	struct event *cost = &replay->cost;
	if (cost->symbol == NO_INDEX)
		return OF_OK;
	cost->amount = time - cost->time;
	TRY(sink_accept(replay->system.output.sink, cost, err));
	cost->symbol = NO_INDEX;
	return OF_OK;
}

static enum of_status begin_cost(struct replay *replay, const struct translated_block *block,
				 uint64_t time, bool is_call, struct of_error *err)
{
	const struct guest_thread *thread = replay->system.current;
	struct event *cost = &replay->cost;
	cost->symbol = block->place.symbol;
	cost->process = thread->process;
	cost->thread = thread->id;
	cost->time = time;
	cost->calls = is_call;
	/* Version 1 does not say when a method calls native code, so only the interpreter counts.
	 */
	uint32_t method = current_method(thread);
	if (method == NO_INDEX || (replay->directory.version == 1 && !block->place.is_interpreter))
		return OF_OK;
	if (is_call)
		TRY(end_cost(replay, time, err));
	cost->symbol = method;
	cost->calls = 0;
	return OF_OK;
}

static enum of_status apply_records(struct replay *replay, uint64_t time, struct of_error *err)
{
	TRY(end_cost(replay, time, err));
	struct guest_thread *thread;
	while (replay->methods.next.time <= time)
		TRY(method_stream_apply(&replay->methods, &replay->system, &thread, err));
	TRY(guest_system_advance(&replay->system, time, err));
	replay->next_record_time = replay->system.next_time < replay->methods.next.time
					   ? replay->system.next_time
					   : replay->methods.next.time;
	return OF_OK;
}

static enum of_status locate_block(struct replay *replay, struct translated_block *block,
				   struct of_error *err)
{
	const struct address_space *space = replay->system.current->space;
	const struct mapping *mapping = address_space_find(space, block->address);
	/* Processes that share a library have it at the same address. */
	bool is_known = block->layout && mapping && mapping->file == block->file &&
			mapping->origin == block->origin;
	block->layout = block->address >= KERNEL_SPACE_START ? EVERY_LAYOUT : space->layout;
	block->file = mapping ? mapping->file : NO_INDEX;
	block->origin = mapping ? mapping->origin : 0;
	return is_known ? OF_OK
			: guest_files_locate(&replay->system.files, space, block->address,
					     &block->place, err);
}

static inline enum of_status run_block(struct replay *replay, struct translated_block *block,
				       uint64_t time, struct of_error *err)
{
	struct guest_thread *thread = replay->system.current;
	if (block->layout != thread->space->layout && block->layout != EVERY_LAYOUT)
		TRY(locate_block(replay, block, err));
	bool is_call = false;
	if (!guest_stack_continues(&thread->stack, block)) {
		TRY(end_cost(replay, time, err));
		TRY(guest_stack_step(&thread->stack, block,
				     guest_output(&replay->system, thread, time), &is_call, err));
	}
	if (replay->cost.symbol == NO_INDEX)
		TRY(begin_cost(replay, block, time, is_call, err));
	thread->stack.last = (struct last_block){block->place.symbol, block->end, block->ending,
						 block->place.zone};
	return OF_OK;
}

static enum of_status run_window(struct replay *replay, const struct timeline *timeline,
				 struct of_error *err)
{
	for (size_t i = 0; i < timeline->count; i++) {
		uint64_t time = timeline->window_start + timeline->starts[i].delay;
		uint32_t number = timeline->starts[i].block;
		struct translated_block *block = &replay->blocks.items[number];
		if (i + PREFETCH_DISTANCE < timeline->count)
			__builtin_prefetch(
				&replay->blocks
					 .items[timeline->starts[i + PREFETCH_DISTANCE].block]);
		if (time >= replay->next_record_time)
			TRY(apply_records(replay, time, err));
		/* Block 0 marks the time at which the recording stopped. */
		TRY(number ? run_block(replay, block, time, err) : end_cost(replay, time, err));
		if (++replay->event_number == replay->exception.event_number)
			TRY(take_exception(replay, block, err));
	}
	return OF_OK;
}

static enum of_status open_files(struct replay *replay, struct trace_reading *reading,
				 struct of_error *err)
{
	const struct qtrace_directory *directory = &replay->directory;
	TRY(guest_system_init(&replay->system, reading, directory, err));
	if (!reading->options->ignores_methods)
		TRY(method_stream_open(&replay->methods, directory, err));
	TRY(stream_open(&replay->exception.stream, directory, "qtrace.exc", true, err));
	return find_next_exception(replay, err);
}

static enum of_status read_qtrace(struct trace_reading *reading, struct of_error *err)
{
	SCOPED(replay)
	struct replay replay = {
		.directory = {.path = reading->files->path, .warnings = reading->warnings},
		.methods.next.time = UINT64_MAX,
		.cost = {.kind = EVENT_COST, .symbol = NO_INDEX},
	};
	TRY(blocks_read(&replay.directory, &replay.blocks, err));
	AUTO(timeline) struct timeline *timeline = NULL;
	TRY(timeline_open(&replay.directory, replay.blocks.count, &timeline, err));
	struct run_header header = {
		.content = RUN_HAS_ORDER | RUN_IS_COMPLETE | RUN_HAS_CALLS | RUN_HAS_COSTS,
		.time_unit = UNIT_CYCLES,
		.cost_unit = UNIT_CYCLES,
	};
	TRY(reading_begin_run(reading, header, err));
	TRY(open_files(&replay, reading, err));

	uint64_t end = 0;
	for (;;) {
		TRY(timeline_advance(timeline, err));
		if (!timeline->count)
			break;
		TRY(run_window(&replay, timeline, err));
		end = timeline->window_start + timeline->starts[timeline->count - 1].delay;
	}
	TRY(end_cost(&replay, end, err));
	return guest_system_halt(&replay.system, end, err);
}

static const char *given_option(const struct reader_options *options)
{
	return options->ignores_methods ? "--no-methods" : NULL;
}

const struct trace_reader qtrace_reader = {
	.name = "qtrace",
	.summary = "a directory written by the Android emulator's -trace",
	.recognizes_directory = qtrace_is_directory,
	.given_option = given_option,
	.read = read_qtrace,
};
