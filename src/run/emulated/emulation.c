/* Which processes are emulators, and their start. answers.c has the rest. */
#include "run/emulated/emulation.h"

#include <limits.h>
#include <stdlib.h>

#include "base/path.h"
#include "run/emulated/arguments.h"
#include "run/emulated/qemu.h"
#include "run/record/open_file.h"

void emulation_deinit(struct emulation *emulation)
{
	free(emulation->emulators.items);
	free(emulation->names.items);
	id_table_deinit(&emulation->known_names);
	id_table_deinit(&emulation->lost_files);
	arena_deinit(&emulation->arena);
}

static bool is_known_emulator(const struct emulation *emulation, const char *handle)
{
	ARRAY_EACH (emulator, emulation->emulators)
		if (path_leads_to(handle, emulator))
			return true;
	return false;
}

bool emulation_runs_in(const struct emulation *emulation, const struct task *task)
{
	SCOPED(open_file) struct open_file program = NO_OPEN_FILE;
	return emulation->emulators.count && open_file_by_link(task->id, "exe", &program) &&
	       is_known_emulator(emulation, program.handle);
}

enum of_status emulation_note_opened(struct emulation *emulation, const char *name,
				     struct of_error *err)
{
	bool matches = false;
	ARRAY_EACH (pattern, emulation->targets->request->module_patterns)
		matches |= emulation->emulators.count && path_matches(*pattern, name);
	if (!matches || id_table_find_text(&emulation->known_names, name) != NO_INDEX)
		return OF_OK;
	uint32_t id;
	TRY(id_table_add_text(&emulation->known_names, name, &id, err));
	TRY(arena_string(&emulation->arena, name, &name, err));
	return ARRAY_PUSH(emulation->names, name, err);
}

/* A pattern that spells out "qemu" asks for qemu's own functions. */
static bool is_named_itself(const struct record_request *request, const struct loaded_file *program)
{
	ARRAY_EACH (pattern, request->module_patterns)
		if (strstr(path_file_name(*pattern), "qemu") &&
		    (path_matches(*pattern, program->path) ||
		     path_leads_to(*pattern, &program->identity)))
			return true;
	return false;
}

static enum of_status give_plugin(struct emulation *emulation, const struct task *task,
				  struct of_error *err)
{
	if (!emulation->plugin_argument)
		TRY(qemu_plugin_argument(&emulation->arena, &emulation->plugin_argument, err));
	/* One of them is the guest program. */
	char argument[PATH_MAX];
	for (size_t i = 1; arguments_read(task, i, argument, sizeof argument); i++)
		TRY(emulation_note_opened(emulation, argument, err));
	return arguments_insert(task, "-plugin", emulation->plugin_argument, err);
}

enum of_status emulation_note_program(struct emulation *emulation, const struct task *task,
				      const struct loaded_file *program, bool is_command,
				      bool *is_emulator, struct of_error *err)
{
	const struct record_request *request = emulation->targets->request;
	*is_emulator = false;
	if ((!is_command && !emulation->is_command && !request->module_patterns.count) ||
	    is_named_itself(request, program))
		return OF_OK;
	enum qemu_kind kind = qemu_recognize(program->path, program->handle);
	if (kind == NOT_QEMU)
		return OF_OK;
	*is_emulator = true;
	bool is_new = !is_known_emulator(emulation, program->handle);
	if (is_new)
		TRY(ARRAY_PUSH(emulation->emulators, program->identity, err));
	if (is_command)
		emulation->is_command = emulation->awaits_guest = true;
	if (kind == QEMU_WITH_PLUGINS)
		return give_plugin(emulation, task, err);
	struct of_error cause;
	error_set(&cause, OF_E_INPUT,
		  "%s: this qemu cannot load the recorder's plugin, as it is static, older than "
		  "7.2 or built without --enable-plugins; use another, such as that of Debian's "
		  "package qemu-user",
		  program->path);
	if (is_command)
		return FAIL(err, cause.status, "%s", cause.message);
	if (is_new)
		warnings_add(request->warnings, "not recorded: the guests of %s", cause.message);
	return OF_OK;
}
