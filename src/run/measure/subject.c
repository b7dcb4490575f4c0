#include "run/measure/subject.h"

#include <gelf.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/input.h"
#include "base/path.h"
#include "base/text.h"
#include "binary/builder.h"
#include "binary/elf_file.h"
#include "binary/elf_section.h"

void subject_deinit(struct subject *subject)
{
	if (subject->scratch_file)
		unlink(subject->scratch_file);
	if (subject->scratch_directory)
		rmdir(subject->scratch_directory);
	free(subject->command.items);
	arena_deinit(&subject->arena);
}

static bool has_section(const struct binary *binary, const char *name)
{
	return elf_section_find(binary->elf, name, &(GElf_Shdr){0}) != NULL;
}

/* A static position-independent program has no interpreter either, but it says that it is one. */
static bool is_library(const struct binary *binary)
{
	GElf_Shdr header;
	Elf_Scn *dynamic = elf_section_next(binary->elf, NULL, SHT_DYNAMIC, &header);
	if (!dynamic || has_section(binary, ".interp"))
		return false;
	GElf_Dyn entry;
	for (int i = 0; gelf_getdyn(elf_getdata(dynamic, NULL), i, &entry); i++)
		if (entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_PIE)
			return false;
	return true;
}

static enum of_status make_scratch(struct subject *subject, const char *file_name,
				   struct of_error *err)
{
	const char *directory;
	TRY(arena_format(&subject->arena, &directory, err, "%s/orderfile-XXXXXX",
			 temporary_directory()));
	if (!mkdtemp((char *)directory))
		return FAIL_SYSTEM(err, "%s: cannot create", directory);
	subject->scratch_directory = directory;
	return arena_format(&subject->arena, &subject->scratch_file, err, "%s/%s", directory,
			    file_name);
}

/* Puts the library where the loader looks first, under the name that the program asks for. */
static enum of_status substitute_library(struct subject *subject, const char *module,
					 struct of_error *err)
{
	char absolute[PATH_MAX];
	TRY(make_scratch(subject, path_file_name(module), err));
	if (!realpath(subject->file, absolute) || symlink(absolute, subject->scratch_file) != 0)
		return FAIL_SYSTEM(err, "%s: cannot link to %s", subject->scratch_file,
				   subject->file);
	const char *others = getenv("LD_LIBRARY_PATH");
	return arena_format(&subject->arena, &subject->setting, err, "LD_LIBRARY_PATH=%s%s%s",
			    subject->scratch_directory, others && *others ? ":" : "",
			    others ? others : "");
}

/* Asks the loader, as ldd does, where the program finds the library. */
static enum of_status find_loaded_library(struct subject *subject, const char *module,
					  struct of_error *err)
{
	TRY(make_scratch(subject, "libraries", err));
	struct process_spec spec = {.arguments = subject->command.items,
				    .input_path = "/dev/null",
				    .output_path = subject->scratch_file,
				    .setting = "LD_TRACE_LOADED_OBJECTS=1"};
	TRY(process_run(&spec, &(struct process_result){0}, err));
	AUTO(input) struct input *listing = NULL;
	TRY(input_open(subject->scratch_file, &listing, err));
	for (char *line;;) {
		TRY(input_line(listing, &line, err));
		if (!line)
			return FAIL(
				err, OF_E_USAGE,
				"%s: loads no library '%s' at start; name one that ldd lists, or "
				"give the two libraries as the builds, and the command after --",
				subject->file, module);
		char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
		if (!address)
			continue;
		*address = '\0';
		const char *path = text_trim(arrow ? arrow + strlen(" => ") : line);
		if (path_matches(module, path))
			return arena_string(&subject->arena, path, &subject->file, err);
	}
}

enum of_status subject_init(struct subject *subject, const struct measure_request *request,
			    int build, struct of_error *err)
{
	subject->file = request->builds[build];
	AUTO(binary) struct binary *layout = NULL;
	TRY(binary_open_layout(subject->file, &layout, err));
	bool library = is_library(layout);
	if (library && (!request->module || !request->arguments[0]))
		return FAIL(err, OF_E_USAGE,
			    "%s: a library cannot be started; add --module with the file name that "
			    "it is loaded by, and after -- a command that loads it",
			    subject->file);
	if (!library) {
		const char *program;
		TRY(arena_format(&subject->arena, &program, err, "%s%s",
				 strchr(subject->file, '/') ? "" : "./", subject->file));
		TRY(ARRAY_PUSH(subject->command, program, err));
	}
	for (const char *const *argument = request->arguments; *argument; argument++)
		TRY(ARRAY_PUSH(subject->command, *argument, err));
	TRY(ARRAY_PUSH(subject->command, NULL, err));

	if (library)
		return substitute_library(subject, request->module, err);
	if (request->module && !has_section(layout, ".interp"))
		return FAIL(err, OF_E_USAGE, "%s: a static program has no libraries; drop --module",
			    subject->file);
	return request->module ? find_loaded_library(subject, request->module, err) : OF_OK;
}
