/*
 * Records the guests of qemu-user, as doc/reference/qemu.md describes.
 *
 * The recorder follows qemu as it does any program, so signals, descendants and timers need nothing
 * new. But qemu gets no traps. When it is executed it is given our plugin, whose requests
 * (qemu_plugin/requests.h) take their place, and lead to the same targets, sites and journal.
 */
#ifndef RUN_EMULATED_EMULATION_H
#define RUN_EMULATED_EMULATION_H

#include "run/record/journal.h"
#include "run/record/targets.h"
#include "run/record/tracee/tasks.h"

struct emulation {
	/* Set these two, and zero the rest. */
	struct targets *targets;
	struct journal *journal;

	ARRAY(struct stat) emulators; /* the files of those that have been executed */
	const char *plugin_argument;
	bool is_command;   /* so its guest is recorded without being named */
	bool awaits_guest; /* of the command */
	/* Names that files were asked for by, and that --module matches. They may be links. */
	text_array names;
	struct id_table known_names, lost_files;
	struct arena arena;
};

void emulation_deinit(struct emulation *emulation);

/* After execve(): if @program is a qemu-user, gives it the plugin and sets *@is_emulator. */
enum of_status emulation_note_program(struct emulation *emulation, const struct task *task,
				      const struct loaded_file *program, bool is_command,
				      bool *is_emulator, struct of_error *err);
/* Whether @task is an emulator, whose own libraries are of no interest. */
bool emulation_runs_in(const struct emulation *emulation, const struct task *task);
enum of_status emulation_note_opened(struct emulation *emulation, const char *name,
				     struct of_error *err);

/* Whether a ptrace() @call is a request of the plugin. */
bool emulation_is_request(const struct registers *call);
/* Whether it is the one that comes before the command's guest has run anything. */
bool emulation_is_start(const struct emulation *emulation, const struct registers *call);
/* @time is in nanoseconds from the start of the run. */
enum of_status emulation_answer(struct emulation *emulation, const struct task *task,
				const struct registers *call, uint64_t time, struct of_error *err);

#endif
