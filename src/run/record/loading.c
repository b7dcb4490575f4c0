#include "run/record/loading.h"

#include <elf.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/path.h"
#include "run/record/open_file.h"

static void announce(struct recorder *recorder, struct target *target, const struct open_file *open,
		     bool is_library)
{
	target->is_library = is_library;
	target->file = open_file_identify(open);
	struct of_error cause;
	if (journal_add_module(&recorder->journal, target->path, target->list, is_library,
			       &target->module, &cause) != OF_OK)
		recorder_give_up(recorder, &cause);
}

static enum of_status arm(struct recorder *recorder, struct task *task,
			  const struct open_file *open, const struct mapping *mapping,
			  bool is_library, struct of_error *err)
{
	struct target *target;
	TRY(targets_find(&recorder->targets, &open->file, &target, err));
	if (target && target->module == NO_INDEX && recorder->recording)
		announce(recorder, target, open, is_library);
	if (!target || !recorder->recording)
		return OF_OK;
	struct space *space = task->space;
	size_t next = space->mapped.count;
	TRY(space_place(space, target, mapping, is_library, err));
	if (recorder->request->sites.data)
		task->data_stage = DATA_LOADING;
	int file = open->is_linked ? open_file_reopen(open) : -1;
	enum of_status status = OF_OK;
	for (; status == OF_OK && next < space->mapped.count; next++)
		if (!patch_arm(task_memory(task), &space->mapped.items[next], file) &&
		    task_is_still_stopped(task))
			status = FAIL(err, OF_E_SYSTEM,
				      "%s: cannot write traps into its code (%s); allow that, or "
				      "build it with the instrumentation runtime",
				      target->path, strerror(errno));
	if (file >= 0)
		close(file);
	return status;
}

/* The kernel has mapped the program and its dynamic loader, and has left no link to the loader. */
static enum of_status arm_program(struct recorder *recorder, struct task *task,
				  const struct open_file *program, struct of_error *err)
{
	SCOPED(proc_lines) struct proc_lines mappings = proc_open_mappings(task->id);
	for (struct mapping mapping; proc_next_mapping(&mappings, &mapping);) {
		if (!mapping.is_private_code || !mapping.file.inode)
			continue;
		SCOPED(open_file) struct open_file loader = NO_OPEN_FILE;
		if (open_file_is_mapped_by(program, &mapping))
			TRY(arm(recorder, task, program, &mapping, false, err));
		else if (recorder->request->module_patterns.count &&
			 open_file_by_mapping(task->id, &mapping, &loader))
			TRY(arm(recorder, task, &loader, &mapping, true, err));
	}
	return OF_OK;
}

static struct target *latest_armed(const struct targets *targets, struct mapped_file file)
{
	for (size_t i = targets->all.count; i-- > 0;)
		if (mapped_files_equal(targets->all.items[i]->file, file))
			return targets->all.items[i];
	return NULL;
}

enum of_status locate_targets(struct recorder *recorder, struct task *task, struct of_error *err)
{
	SCOPED(proc_lines) struct proc_lines mappings = proc_open_mappings(task->id);
	for (struct mapping mapping; proc_next_mapping(&mappings, &mapping);) {
		struct target *target = latest_armed(&recorder->targets, mapping.file);
		if (target && mapping.is_private_code)
			TRY(space_place(task->space, target, &mapping, target->is_library, err));
	}
	/* A new file can have the number of one that was deleted. */
	space_doubt(task->space, 0, UINT64_MAX);
	return OF_OK;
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
	bool has_name = remote_read_text(
		task_memory(task), proc_auxiliary_value(task->id, AT_EXECFN), name, sizeof name);
	SCOPED(open_file) struct open_file program = NO_OPEN_FILE;
	bool is_open = !task->space->is_closed && open_file_by_link(task->id, "exe", &program);
	bool is_emulator = false;
	if (is_open) {
		program.file.is_executed = true;
		open_file_offer_name(&program, task->id, has_name ? name : NULL);
		TRY(emulation_note_program(&recorder->emulation, task, &program.file,
					   !recorder->command_loaded, &is_emulator, err));
	}
	if (is_emulator && recorder->request->sites.data)
		return FAIL(err, OF_E_USAGE,
			    "%s: --data does not work under qemu-user; record without it, or on "
			    "the processor that the program is for",
			    program.file.path);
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
	return is_emulator ? OF_OK : arm_program(recorder, task, &program, err);
}

enum of_status note_opened_file(struct task *task, uint64_t name_address, struct of_error *err)
{
	char name[PATH_MAX];
	free(TAKE(task->last_opened));
	if (!remote_read_text(task_memory(task), name_address, name, sizeof name))
		return OF_OK;
	return (task->last_opened = strdup(name)) ? OF_OK : FAIL_NO_MEMORY(err);
}

enum of_status load_library(struct recorder *recorder, struct task *task,
			    const struct registers *call, struct of_error *err)
{
	uint64_t flags = call->arguments[3];
	if (call->result < 0 || !(call->arguments[2] & PROT_EXEC))
		return OF_OK;
	uint64_t page = getpagesize(), length = (call->arguments[1] + page - 1) & -page;
	struct mapping mapping = {.start = call->result,
				  .end = call->result + length,
				  .file_offset = call->arguments[5]};
	/* Anonymous memory that is put over code is a move to huge pages, which keeps the traps. */
	if (!(flags & MAP_ANONYMOUS && flags & MAP_FIXED))
		space_forget(task->space, mapping.start, mapping.end);
	space_doubt(task->space, mapping.start, mapping.end);
	/* A trap in a shared mapping would be written to the file. */
	bool is_private_file = (flags & (MAP_TYPE | MAP_ANONYMOUS)) == MAP_PRIVATE;
	if (!recorder->recording || !is_private_file || task->space->is_closed ||
	    emulation_runs_in(&recorder->emulation, task))
		return OF_OK;
	char link[32];
	snprintf(link, sizeof link, "fd/%d", (int)call->arguments[4]);
	SCOPED(open_file) struct open_file library = NO_OPEN_FILE;
	errno = 0;
	if (open_file_by_link(task->id, link, &library)) {
		open_file_offer_name(&library, task->id, task->last_opened);
		return arm(recorder, task, &library, &mapping, true, err);
	}
	if (errno == EACCES)
		recorder_warn_once(recorder, OBSTACLE_CLOSED_MEMORY, task, CLOSED_MEMORY_PROBLEM);
	return OF_OK;
}
