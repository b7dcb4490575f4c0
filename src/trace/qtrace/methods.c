#include "trace/qtrace/methods.h"

enum {
	KIND_EXITS = 3,
	KIND_NATIVE = 4,
	KIND_LAST = 6,
	/* How many methods may have lost their exit records before an exit counts as a stray. */
	LOST_EXIT_LIMIT = 1024,
};

static enum of_status read_record(struct method_stream *methods, struct of_error *err)
{
	struct stream *stream = &methods->stream;
	struct method_record *record = &methods->next;
	TRY(stream_prepare(stream, err));
	stream->has_ended = stream_take_step(stream, &record->time) == 0;
	record->address += stream_take_difference(stream);
	if (!stream->has_ended) {
		record->thread += stream_take_difference(stream);
		uint64_t kind = stream_take_unsigned(stream);
		stream->is_damaged |= kind > KIND_LAST || kind == KIND_EXITS;
		record->kind = kind;
	}
	TRY(stream_end_record(stream, err));
	if (stream->has_ended)
		record->time = UINT64_MAX;
	return OF_OK;
}

enum of_status method_stream_open(struct method_stream *methods,
				  const struct qtrace_directory *directory, struct of_error *err)
{
	TRY(stream_open(&methods->stream, directory, "qtrace.method", true, err));
	methods->next = (struct method_record){.time = methods->stream.has_ended ? UINT64_MAX : 0};
	return methods->stream.has_ended ? OF_OK : read_record(methods, err);
}

void method_stream_deinit(struct method_stream *methods)
{
	stream_deinit(&methods->stream);
}

static enum of_status enter(struct guest_system *system, struct guest_thread *thread,
			    const struct method_record *record, struct of_error *err)
{
	struct method_frame frame = {record->time, record->address, NO_INDEX, NO_INDEX,
				     record->kind & KIND_NATIVE};
	/* A native method is machine code, which has a frame of its own. */
	if (frame.is_native)
		return ARRAY_PUSH(thread->methods, frame, err);
	struct place place;
	TRY(guest_files_locate(&system->files, thread->space, record->address, &place, err));
	const struct catalog *catalog = system->files.reading->catalog;
	if (place.is_entry && catalog->symbols.items[place.symbol].function.kind == CODE_METHOD)
		frame.symbol = place.symbol;
	struct stack_output *output = guest_output(system, thread, record->time);
	TRY(guest_stack_enter_method(&thread->stack, place.symbol, output, &frame.shown, err));
	struct event one_call = output->event;
	one_call.kind = EVENT_COST;
	one_call.calls = 1;
	TRY(sink_accept(output->sink, &one_call, err));
	return ARRAY_PUSH(thread->methods, frame, err);
}

/* How many frames an exit ends. That is none if the recording began inside the method. */
static size_t count_ended(const struct guest_thread *thread, const struct method_record *record)
{
	bool is_native = record->kind & KIND_NATIVE;
	for (size_t count = 1; count <= thread->methods.count && count <= LOST_EXIT_LIMIT;
	     count++) {
		const struct method_frame *frame =
			&thread->methods.items[thread->methods.count - count];
		if (frame->is_native == is_native &&
		    (is_native || frame->address == record->address))
			return count;
	}
	return 0;
}

static enum of_status leave(struct guest_system *system, struct guest_thread *thread,
			    const struct method_record *record, struct of_error *err)
{
	for (size_t count = count_ended(thread, record); count; count--) {
		uint32_t shown = thread->methods.items[--thread->methods.count].shown;
		if (shown != NO_INDEX)
			TRY(guest_stack_leave_method(&thread->stack, shown,
						     guest_output(system, thread, record->time),
						     err));
	}
	return OF_OK;
}

enum of_status method_stream_apply(struct method_stream *methods, struct guest_system *system,
				   struct guest_thread **thread, struct of_error *err)
{
	const struct method_record *record = &methods->next;
	TRY(guest_system_advance(system, record->time, err));
	TRY(guest_system_thread(system, record->thread, thread, err));
	TRY(record->kind & KIND_EXITS ? leave(system, *thread, record, err)
				      : enter(system, *thread, record, err));
	return read_record(methods, err);
}
