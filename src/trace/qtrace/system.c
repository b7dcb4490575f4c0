#include "trace/qtrace/system.h"

#include <stdlib.h>

enum record_type {
	RECORD_END = 0,
	RECORD_FORK = 1,
	RECORD_CLONE = 2,
	RECORD_SWITCH = 3,
	RECORD_EXEC = 4,
	RECORD_MMAP = 5,
	RECORD_EXIT = 6,
	RECORD_KERNEL_THREAD = 7,
	RECORD_ADD_SYMBOL = 8,
	RECORD_REMOVE_SYMBOL = 9,
	RECORD_MUNMAP = 10,
	RECORD_NAME = 12,
	RECORD_TYPES
};

/* Each record has this many numbers, then so many strings. An exec's number counts its strings. */
static const struct {
	uint8_t numbers, texts;
} record_shapes[RECORD_TYPES] = {
	[RECORD_FORK] = {2, 0},		 [RECORD_CLONE] = {2, 0},
	[RECORD_SWITCH] = {1, 0},	 [RECORD_EXEC] = {1, 0},
	[RECORD_MMAP] = {3, 1},		 [RECORD_EXIT] = {1, 0},
	[RECORD_KERNEL_THREAD] = {2, 1}, [RECORD_ADD_SYMBOL] = {1, 1},
	[RECORD_REMOVE_SYMBOL] = {1, 0}, [RECORD_MUNMAP] = {2, 0},
	[RECORD_NAME] = {1, 1},
};

static const struct address_space empty_space = {.layout = 1};

static enum of_status check_mapping_count(const struct guest_system *system,
					  const struct address_space *space, struct of_error *err)
{
	if (space->mappings.count <= PROCESS_MAPPING_LIMIT &&
	    system->mapping_count <= SYSTEM_MAPPING_LIMIT)
		return OF_OK;
	return FAIL(err, OF_E_LIMIT,
		    "%s: more than the limit of %d mappings in a process or %d in all; it is "
		    "probably damaged, so record the trace again",
		    system->stream.input->name, PROCESS_MAPPING_LIMIT, SYSTEM_MAPPING_LIMIT);
}

static void replace_space(struct guest_system *system, struct guest_thread *thread,
			  struct address_space *space)
{
	if (thread->space && thread->space->users == 1)
		system->mapping_count -= thread->space->mappings.count;
	address_space_free(thread->space);
	thread->space = space;
}

static enum of_status give_copy(struct guest_system *system, struct guest_thread *thread,
				const struct address_space *model, struct of_error *err)
{
	struct address_space *space;
	TRY(address_space_copy(model, &space, err));
	system->mapping_count += space->mappings.count;
	replace_space(system, thread, space);
	return check_mapping_count(system, space, err);
}

enum of_status guest_system_thread(struct guest_system *system, uint64_t id,
				   struct guest_thread **out, struct of_error *err)
{
	uint32_t index;
	TRY(id_table_add(&system->thread_ids, &id, sizeof id, &index, err));
	TRY(ARRAY_EXTEND(system->threads, (size_t)index + 1, err));
	struct guest_thread **slot = &system->threads.items[index];
	if (!*slot) {
		TRY(ALLOCATE(*slot, 1, err));
		**slot = (struct guest_thread){
			.id = id, .process = id, .stack.last.symbol = NO_INDEX};
		TRY(give_copy(system, *slot, &empty_space, err));
	}
	*out = *slot;
	return OF_OK;
}

static enum of_status close_frames(struct guest_system *system, struct guest_thread *thread,
				   uint64_t time, struct of_error *err)
{
	thread->is_exiting = false;
	thread->methods.count = 0;
	return guest_stack_close(&thread->stack, guest_output(system, thread, time), err);
}

static enum of_status start_thread(struct guest_system *system, uint64_t process, uint64_t id,
				   bool shares_memory, struct of_error *err)
{
	struct guest_thread *thread;
	TRY(guest_system_thread(system, id, &thread, err));
	TRY(close_frames(system, thread, system->next_time, err));
	thread->process = process;
	struct address_space *space = system->current->space;
	if (!shares_memory)
		return give_copy(system, thread, space, err);
	space->users++;
	replace_space(system, thread, space);
	return OF_OK;
}

static enum of_status switch_to(struct guest_system *system, uint64_t id, struct of_error *err)
{
	struct guest_thread *leaving = system->current;
	/* The thread's id may be used again, but it is not gone while the kernel still runs it. */
	if (leaving->is_exiting && leaving->id != id) {
		TRY(close_frames(system, leaving, system->next_time, err));
		TRY(give_copy(system, leaving, &empty_space, err));
	}
	return guest_system_thread(system, id, &system->current, err);
}

static enum of_status start_program(struct guest_system *system, struct of_error *err)
{
	struct guest_thread *thread = system->current;
	ARRAY_EACH (method, thread->methods)
		if (method->shown != NO_INDEX)
			TRY(guest_stack_leave_method(
				&thread->stack, method->shown,
				guest_output(system, thread, system->next_time), err));
	thread->methods.count = 0;
	thread->stack.is_obsolete = thread->stack.last.symbol != NO_INDEX;
	return give_copy(system, thread, &empty_space, err);
}

static enum of_status change_mappings(struct guest_system *system, const uint64_t *numbers,
				      bool maps_file, struct of_error *err)
{
	struct address_space *space = system->current->space;
	uint32_t start = numbers[0], end = numbers[1];
	struct mapping mapping = {start, end, start, NO_INDEX};
	if (maps_file) {
		TRY(guest_files_add(&system->files, system->text.items, space->mappings.count == 0,
				    &mapping.file, err));
		if (!system->files.mapped.items[mapping.file].is_dex)
			mapping.origin = (uint32_t)(start - numbers[2]);
	}
	system->mapping_count -= space->mappings.count;
	TRY(address_space_map(space, mapping, err));
	system->mapping_count += space->mappings.count;
	space->layout = ++system->newest_layout;
	return check_mapping_count(system, space, err);
}

static enum of_status apply_record(struct guest_system *system, const uint64_t *numbers,
				   struct of_error *err)
{
	switch (system->next_type) {
	case RECORD_FORK:
	case RECORD_CLONE:
		return start_thread(system, numbers[0], numbers[1],
				    system->next_type == RECORD_CLONE, err);
	case RECORD_SWITCH:
		return switch_to(system, numbers[0], err);
	case RECORD_EXEC:
		return start_program(system, err);
	case RECORD_MMAP:
	case RECORD_MUNMAP:
		return change_mappings(system, numbers, system->next_type == RECORD_MMAP, err);
	case RECORD_EXIT:
		system->current->is_exiting = true;
		return OF_OK;
	default:
		return OF_OK;
	}
}

static enum of_status read_time_and_type(struct guest_system *system, struct of_error *err)
{
	struct stream *stream = &system->stream;
	if (!stream->has_ended) {
		TRY(stream_prepare(stream, err));
		stream_take_step(stream, &system->next_time);
		uint64_t type = system->next_type = stream_take_unsigned(stream);
		stream->has_ended = type == RECORD_END;
		stream->is_damaged |= type >= RECORD_TYPES ||
				      (type != RECORD_END && !record_shapes[type].numbers);
		TRY(stream_end_record(stream, err));
	}
	if (stream->has_ended)
		system->next_time = UINT64_MAX;
	return OF_OK;
}

static enum of_status read_fields(struct guest_system *system, uint64_t *numbers,
				  struct of_error *err)
{
	struct stream *stream = &system->stream;
	for (unsigned i = 0; i < record_shapes[system->next_type].numbers; i++)
		numbers[i] = stream_take_unsigned(stream);
	uint64_t texts = system->next_type == RECORD_EXEC ? numbers[0]
							  : record_shapes[system->next_type].texts;
	for (; texts && !stream->is_cut && !stream->is_damaged; texts--)
		TRY(stream_take_text(stream, &system->text, err));
	return stream_end_record(stream, err);
}

enum of_status guest_system_advance(struct guest_system *system, uint64_t time,
				    struct of_error *err)
{
	while (!system->stream.has_ended && system->next_time <= time) {
		uint64_t numbers[3] = {0};
		TRY(read_fields(system, numbers, err));
		if (!system->stream.has_ended)
			TRY(apply_record(system, numbers, err));
		TRY(read_time_and_type(system, err));
	}
	return OF_OK;
}

enum of_status guest_system_init(struct guest_system *system, struct trace_reading *reading,
				 const struct qtrace_directory *directory, struct of_error *err)
{
	system->output.sink = reading->sink;
	system->newest_layout = empty_space.layout;
	TRY(stream_open(&system->stream, directory, "qtrace.pid", false, err));
	TRY(guest_files_init(&system->files, reading, directory, err));
	TRY(guest_system_thread(system, 0, &system->current, err));
	return read_time_and_type(system, err);
}

enum of_status guest_system_halt(struct guest_system *system, uint64_t time, struct of_error *err)
{
	ARRAY_EACH (thread, system->threads)
		TRY(close_frames(system, *thread, time, err));
	return OF_OK;
}

void guest_system_deinit(struct guest_system *system)
{
	ARRAY_EACH (slot, system->threads) {
		if (!*slot)
			continue;
		address_space_free((*slot)->space);
		guest_stack_deinit(&(*slot)->stack);
		free((*slot)->methods.items);
		free(*slot);
	}
	free(system->threads.items);
	free(system->text.items);
	id_table_deinit(&system->thread_ids);
	guest_files_deinit(&system->files);
	stream_deinit(&system->stream);
}
