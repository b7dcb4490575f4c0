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
#include "run/clock.h"
#include "run/measure/family.h"
#include "run/measure/install_tree.h"

#define TIME_FOR_LOADER (60 * SECOND)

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

static enum of_status open_measured_file(struct subject *subject, const char *path,
					 struct binary **layout, struct of_error *err)
{
	TRY(binary_open_layout(path, layout, err));
	return arena_string(&subject->arena, (*layout)->build_id, &subject->build_id, err);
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

/* @directories, with colons between them, go before the user's own. */
static enum of_status search_first(struct subject *subject, const char *directories,
				   struct of_error *err)
{
	const char *others = getenv("LD_LIBRARY_PATH");
	return arena_format(&subject->arena, &subject->library_path, err, "%s%s%s", directories,
			    others && *others ? ":" : "", others ? others : "");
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
	return search_first(subject, subject->scratch_directory, err);
}

/* Asks the loader, as ldd does, for the paths of the libraries that a dynamic program gets. */
static enum of_status list_loaded_libraries(struct subject *subject, text_array *paths,
					    struct of_error *err)
{
	TRY(make_scratch(subject, "libraries", err));
	struct keeper_orders orders = {.process = {.arguments = subject->command.items,
						   .input_path = "/dev/null",
						   .output_path = subject->scratch_file,
						   .interrupts = subject->interrupts,
						   .setting = "LD_TRACE_LOADED_OBJECTS=1"},
				       .build = subject->build,
				       .library_path = subject->library_path};
	SCOPED(family) struct family loader = {0};
	TRY(family_start(&loader, &orders, err));
	TRY(family_await_command(&loader, clock_now() + TIME_FOR_LOADER, err));
	TRY(family_stop(&loader, err));
	AUTO(input) struct input *listing = NULL;
	TRY(input_open(subject->scratch_file, &listing, err));
	for (char *line;;) {
		TRY(input_line(listing, &line, err));
		if (!line)
			return OF_OK;
		char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
		if (!address)
			continue;
		*address = '\0';
		const char *path = text_trim(arrow ? arrow + strlen(" => ") : line);
		TRY(arena_string(&subject->arena, path, &path, err));
		TRY(ARRAY_PUSH(*paths, path, err));
	}
}

static enum of_status find_loaded_library(struct subject *subject, const char *module,
					  struct of_error *err)
{
	AUTO_FREE text_array loaded = {0};
	TRY(list_loaded_libraries(subject, &loaded, err));
	ARRAY_EACH (path, loaded)
		if (path_matches(module, *path)) {
			subject->file = *path;
			AUTO(binary) struct binary *layout = NULL;
			return open_measured_file(subject, *path, &layout, err);
		}
	return FAIL(err, OF_E_USAGE,
		    "%s: loads no library '%s' at start; name one that ldd lists, or give the two "
		    "libraries as the builds, and the command after --",
		    subject->file, module);
}

/* @program may be NULL. */
static enum of_status set_command(struct subject *subject, const char *program,
				  const char *const *arguments, struct of_error *err)
{
	if (program)
		TRY(ARRAY_PUSH(subject->command, program, err));
	for (; *arguments; arguments++)
		TRY(ARRAY_PUSH(subject->command, *arguments, err));
	return ARRAY_PUSH(subject->command, NULL, err);
}

static enum of_status init_tree(struct subject *subject, const struct measure_request *request,
				struct of_error *err)
{
	const char *const *arguments = request->scenario.arguments;
	if (request->module)
		return FAIL(err, OF_E_USAGE, "%s: a tree is measured whole; drop --module",
			    subject->build);
	if (!arguments[0])
		return FAIL(err, OF_E_USAGE,
			    "%s: a tree cannot be started; after --, give a program by its path "
			    "inside the tree, and its arguments",
			    subject->build);
	SCOPED(install_tree) struct install_tree tree = {0};
	TRY(install_tree_open(&tree, subject->build, err));
	const char *program;
	TRY(install_tree_find_program(&tree, arguments[0], &program, err));
	TRY(arena_string(&subject->arena, program, &program, err));
	TRY(set_command(subject, program, arguments + 1, err));
	if (tree.library_path.count)
		TRY(search_first(subject, tree.library_path.items, err));
	if (!elf_file_is_at(program))
		return OF_OK;
	AUTO(binary) struct binary *layout = NULL;
	TRY(open_measured_file(subject, program, &layout, err));
	AUTO_FREE text_array loaded = {0};
	if (has_section(layout, ".interp"))
		TRY(list_loaded_libraries(subject, &loaded, err));
	ARRAY_EACH (path, loaded)
		TRY(install_tree_check_loaded(&tree, program, *path, err));
	return OF_OK;
}

static enum of_status init_file(struct subject *subject, const struct measure_request *request,
				struct of_error *err)
{
	const char *const *arguments = request->scenario.arguments;
	AUTO(binary) struct binary *layout = NULL;
	TRY(open_measured_file(subject, subject->file, &layout, err));
	if (is_library(layout)) {
		if (!request->module || !arguments[0])
			return FAIL(err, OF_E_USAGE,
				    "%s: a library cannot be started; add --module with the file "
				    "name that "
				    "it is loaded by, and after -- a command that loads it",
				    subject->file);
		TRY(set_command(subject, NULL, arguments, err));
		return substitute_library(subject, request->module, err);
	}
	const char *program;
	TRY(arena_format(&subject->arena, &program, err, "%s%s",
			 strchr(subject->file, '/') ? "" : "./", subject->file));
	TRY(set_command(subject, program, arguments, err));
	if (request->module && !has_section(layout, ".interp"))
		return FAIL(err, OF_E_USAGE, "%s: a static program has no libraries; drop --module",
			    subject->file);
	return request->module ? find_loaded_library(subject, request->module, err) : OF_OK;
}

enum of_status subject_init(struct subject *subject, const struct measure_request *request,
			    int build, const struct interrupts *interrupts, struct of_error *err)
{
	subject->build = subject->file = request->builds[build];
	subject->is_tree = path_is_directory(subject->build);
	subject->interrupts = interrupts;
	return subject->is_tree ? init_tree(subject, request, err)
				: init_file(subject, request, err);
}
