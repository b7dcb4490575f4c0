/*
 * Arms code as it is mapped: by the kernel at execve(), or by a dynamic loader's mmap(). That is
 * before any relocation, ifunc resolver or constructor, whichever loader it is.
 */
#include <elf.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/path.h"
#include "run/record/recorder.h"

struct open_file {
	struct loaded_file file;
	struct proc_path handle;
	char path[PATH_MAX];
};

/* Describes the file behind a link in /proc, which the task may have opened as @name. */
static bool describe(const struct task *task, struct proc_path link, const char *name,
		     struct open_file *out)
{
	out->handle = link;
	out->file = (struct loaded_file){.path = out->path, .handle = out->handle.text};
	ssize_t length = readlink(link.text, out->path, sizeof out->path - 1);
	if (length < 0 || stat(link.text, &out->file.identity) != 0 ||
	    !S_ISREG(out->file.identity.st_mode))
		return false;
	out->path[length] = '\0';
	if (name && proc_path_leads_to(task->id, name, &out->file.identity))
		out->file.name = name;
	return true;
}

static void announce(struct recorder *recorder, struct target *target, bool is_library)
{
	struct of_error cause;
	if (target->module == NO_INDEX &&
	    journal_add_module(&recorder->journal, target->path, target->list, is_library,
			       &target->module, &cause) != OF_OK)
		recorder_give_up(recorder, &cause);
}

static enum of_status place(struct recorder *recorder, struct task *task,
			    const struct loaded_file *file, const struct code_mapping *mapping,
			    bool is_library, struct of_error *err)
{
	struct target *target;
	TRY(targets_find(&recorder->targets, file, &target, err));
	bool arm = !task->has_inherited;
	if (target && arm && recorder->recording)
		announce(recorder, target, is_library);
	/* A target that is not in the trace has never been armed, so none has its traps. */
	if (!target || target->module == NO_INDEX || (arm && !recorder->recording))
		return OF_OK;
	return space_place(task->space, target, mapping, is_library, arm, err);
}

static enum of_status place_all(struct recorder *recorder, struct task *task,
				const struct loaded_file *program, struct of_error *err)
{
	AUTO(input) struct input *mappings = proc_open_mappings(task->id);
	for (struct code_mapping mapping; proc_next_code_mapping(mappings, &mapping);) {
		struct loaded_file other = {.path = mapping.path, .handle = mapping.path};
		/* The list escapes a line break in a path, and then the path leads nowhere. */
		if (text_equals(mapping.path, program->path) ||
		    (strchr(program->path, '\n') && strstr(mapping.path, "\\012")))
			TRY(place(recorder, task, program, &mapping, false, err));
		else if (stat(mapping.path, &other.identity) == 0)
			TRY(place(recorder, task, &other, &mapping, true, err));
	}
	return OF_OK;
}

enum of_status locate_targets(struct recorder *recorder, struct task *task, struct of_error *err)
{
	struct open_file program;
	if (emulation_runs_in(&recorder->emulation, task) ||
	    !describe(task, proc_path(task->id, "exe"), NULL, &program))
		return OF_OK;
	return place_all(recorder, task, &program.file, err);
}

static enum of_status begin_recording(struct recorder *recorder, const struct loaded_file *program,
				      struct of_error *err)
{
	const struct record_request *request = recorder->request;
	if (paths_are_one_file(request->trace, recorder->launch.path))
		return FAIL(err, OF_E_USAGE,
			    "%s: the trace would replace the command itself; give -o another name",
			    request->trace);
	if (program && !recorder->emulation.is_command)
		TRY(targets_add_command(&recorder->targets, program, recorder->launch.path, err));
	else if (!program && !request->module_patterns.count)
		return FAIL(err, OF_E_SYSTEM,
			    "%s: cannot record: its memory is closed to this user; make the file "
			    "readable, or build it with the instrumentation runtime",
			    recorder->launch.path);
	TRY(journal_open(&recorder->journal, request->trace, request->command, &request->sites,
			 err));
	recorder->command_loaded = recorder->recording = true;
	return OF_OK;
}

static bool would_change_identity(const struct stat *program)
{
	return geteuid() != 0 && ((program->st_mode & S_ISUID && program->st_uid != geteuid()) ||
				  (program->st_mode & S_ISGID && program->st_gid != getegid()));
}

enum of_status load_program(struct recorder *recorder, struct task *task, struct of_error *err)
{
	char name[PATH_MAX];
	bool has_name = space_read_text(task->space, proc_auxiliary_value(task->id, AT_EXECFN),
					name, sizeof name);
	struct open_file program;
	bool is_open = task->space->memory >= 0 &&
		       describe(task, proc_path(task->id, "exe"), has_name ? name : NULL, &program);
	bool is_emulator = false;
	if (is_open)
		TRY(emulation_note_program(&recorder->emulation, task, &program.file,
					   !recorder->command_loaded, &is_emulator, err));
	if (!recorder->command_loaded)
		TRY(begin_recording(recorder, is_open ? &program.file : NULL, err));
	if (!is_open) {
		recorder_warn_once(recorder, OBSTACLE_CLOSED_MEMORY, task, CLOSED_MEMORY_PROBLEM);
		return OF_OK;
	}
	if (would_change_identity(&program.file.identity))
		recorder_warn_once(recorder, OBSTACLE_SET_ID, task,
				   "is set-uid or set-gid, which has no effect under the recorder; "
				   "record as its owner, or start it separately");
	return is_emulator ? OF_OK : place_all(recorder, task, &program.file, err);
}

enum of_status note_opened_file(struct task *task, uint64_t name_address, struct of_error *err)
{
	char name[PATH_MAX];
	free(TAKE(task->last_opened));
	if (!space_read_text(task->space, name_address, name, sizeof name))
		return OF_OK;
	return (task->last_opened = strdup(name)) ? OF_OK : FAIL_NO_MEMORY(err);
}

enum of_status load_library(struct recorder *recorder, struct task *task,
			    const struct registers *call, struct of_error *err)
{
	/* Anonymous memory over code is a move to huge pages, which keeps the traps. */
	if (call->result < 0 || call->arguments[3] & MAP_ANONYMOUS)
		return OF_OK;
	uint64_t page = getpagesize(), length = (call->arguments[1] + page - 1) & -page;
	struct code_mapping mapping = {.start = call->result,
				       .end = call->result + length,
				       .file_offset = call->arguments[5]};
	space_forget(task->space, mapping.start, mapping.end);
	/* A trap in a shared mapping would be written to the file. */
	bool is_private = (call->arguments[3] & MAP_TYPE) == MAP_PRIVATE;
	struct open_file library;
	if (!recorder->recording || !is_private || task->space->memory < 0 ||
	    emulation_runs_in(&recorder->emulation, task))
		return OF_OK;
	errno = 0;
	if (describe(task, proc_descriptor_path(task->id, call->arguments[4]), task->last_opened,
		     &library))
		return place(recorder, task, &library.file, &mapping, true, err);
	if (errno == EACCES)
		recorder_warn_once(recorder, OBSTACLE_CLOSED_MEMORY, task, CLOSED_MEMORY_PROBLEM);
	return OF_OK;
}
