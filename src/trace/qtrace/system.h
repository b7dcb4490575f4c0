/* qtrace.pid: the threads of the emulated machine, which of them runs, and what each has mapped. */
#ifndef TRACE_QTRACE_SYSTEM_H
#define TRACE_QTRACE_SYSTEM_H

#include "trace/qtrace/files.h"
#include "trace/qtrace/stack.h"
#include "trace/qtrace/stream.h"

/* Linux allows a process 65,530. */
#define PROCESS_MAPPING_LIMIT (1 << 16)
#define SYSTEM_MAPPING_LIMIT (1 << 24)

struct method_frame {
	uint64_t time;
	uint32_t address;
	uint32_t symbol; /* NO_INDEX unless it is interpreted and has a name */
	uint32_t shown;	 /* in the thread's stack; NO_INDEX if it is native */
	bool is_native;
};

struct guest_thread {
	uint64_t id, process;
	struct address_space *space;
	bool is_exiting;
	struct guest_stack stack;
	ARRAY(struct method_frame) methods;
};

struct guest_system {
	struct guest_thread *current;
	uint64_t next_time; /* of the next record; UINT64_MAX if there is none */
	struct guest_files files;
	struct stack_output output;

	struct stream stream;
	uint64_t next_type;
	ARRAY(struct guest_thread *) threads;
	struct id_table thread_ids;
	uint32_t newest_layout;
	size_t mapping_count;
	text_buffer text;
};

/* Fills in a zeroed @system, in which thread 0 runs. */
enum of_status guest_system_init(struct guest_system *system, struct trace_reading *reading,
				 const struct qtrace_directory *directory, struct of_error *err);
void guest_system_deinit(struct guest_system *system);

/* Applies the records up to and including @time. */
enum of_status guest_system_advance(struct guest_system *system, uint64_t time,
				    struct of_error *err);
/* Finds or adds a thread. It never moves. */
enum of_status guest_system_thread(struct guest_system *system, uint64_t id,
				   struct guest_thread **out, struct of_error *err);
/* Ends the frames of every thread. */
enum of_status guest_system_halt(struct guest_system *system, uint64_t time, struct of_error *err);

/* The system's output, made ready for the events of @thread at @time. */
static inline struct stack_output *guest_output(struct guest_system *system,
						const struct guest_thread *thread, uint64_t time)
{
	system->output.event.process = thread->process;
	system->output.event.thread = thread->id;
	system->output.event.time = time;
	return &system->output;
}

#endif
