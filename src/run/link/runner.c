#include "run/link/runner.h"

#include <unistd.h>

#include "base/path.h"
#include "run/link/files.h"

static const char *own_map(const struct link_toolchain *toolchain)
{
	return toolchain->command->map ? toolchain->command->map : toolchain->line.map;
}

/* GNU ld takes a directory too, and puts the output's path for a `%`. */
static enum of_status guard_map(struct stage *stage, const char *map, struct of_error *err)
{
	TRY(stage_guard(stage, map, err));
	const char *percent = strchr(map, '%');
	if (percent)
		TRY(arena_format(&stage->arena, &map, err, "%.*s%s%s", (int)(percent - map), map,
				 stage->output, percent[1] ? percent + 1 : ".map"));
	else if (path_is_directory(map))
		TRY(arena_format(&stage->arena, &map, err, "%s/%s.map", map,
				 path_file_name(stage->output)));
	else
		return OF_OK;
	return stage_guard(stage, map, err);
}

enum of_status link_runner_prepare(struct link_runner *runner, struct of_error *err)
{
	const struct link_toolchain *toolchain = runner->toolchain;
	struct stage *stage = toolchain->stage;
	const text_array *lists[] = {&toolchain->command->side_files, &toolchain->line.side_files,
				     &toolchain->side_files};
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		ARRAY_EACH (path, *lists[i])
			TRY(stage_guard(stage, *path, err));
	if (own_map(toolchain))
		TRY(guard_map(stage, own_map(toolchain), err));
	/* What LTO leaves beside the output, with -gsplit-dwarf for one: gcc's, and then LLVM's. */
	TRY(stage_guard_all(stage, ".ltrans", err));
	TRY(stage_guard_all(stage, "_dwo/", err));
	TRY(lto_cache_open(&runner->cache, toolchain, runner->splits_functions, err));
	if (!runner->source)
		return OF_OK;
	TRY(stage_file(stage, "input", &runner->input_path, err));
	return file_write_text(runner->input_path, runner->source, err);
}

static enum of_status append(text_array *to, const text_array *from, struct of_error *err)
{
	ARRAY_EACH (text, *from)
		TRY(ARRAY_PUSH(*to, *text, err));
	return OF_OK;
}

static enum of_status keep_symbols(const struct link_toolchain *toolchain,
				   struct link_changes *changes, struct of_error *err)
{
	ARRAY_EACH (edit, toolchain->command->unstripping)
		TRY(ARRAY_PUSH(changes->edits, *edit, err));
	/* What specs or a wrapper add cannot be taken out, but a later flag overrides it. */
	unsigned added = toolchain->line.traits & ~toolchain->command->traits;
	if (added & TRAIT_STRIPS_ALL)
		TRY(ARRAY_PUSH(changes->flags, "-S", err));
	return added & TRAIT_STRIPS_LOCALS ? ARRAY_PUSH(changes->flags, "-X", err) : OF_OK;
}

/* A map that the command writes to a plain file serves as ours. */
static enum of_status choose_map(struct link_runner *runner, enum link_mode mode,
				 struct link_changes *changes, struct of_error *err)
{
	const char *own = own_map(runner->toolchain);
	bool prints_map = link_traits(runner->toolchain) & TRAIT_PRINTS_MAP;
	struct stat file;
	bool is_usable = own && !runner->avoids_commands_map && !prints_map && !strchr(own, '%') &&
			 !path_is_stream(own) && (stat(own, &file) != 0 || S_ISREG(file.st_mode));
	runner->map_path = is_usable ? own : NULL;
	runner->has_commands_map = is_usable;
	runner->diverted_map = false;
	if (is_usable || mode != LINK_WITH_MAP)
		return OF_OK;
	runner->diverted_map = own || prints_map;
	TRY(stage_file(runner->toolchain->stage, "map", &runner->map_path, err));
	TRY(ARRAY_PUSH(changes->flags, "-Map", err));
	return ARRAY_PUSH(changes->flags, runner->map_path, err);
}

static enum of_status make_arguments(struct link_runner *runner, const struct link_changes *base,
				     enum link_mode mode, text_array *arguments,
				     struct of_error *err)
{
	const struct link_toolchain *toolchain = runner->toolchain;
	SCOPED(link_changes) struct link_changes changes = {.first_script = base->first_script};
	ARRAY_EACH (edit, base->edits)
		TRY(ARRAY_PUSH(changes.edits, *edit, err));
	TRY(append(&changes.options, &base->options, err));
	TRY(append(&changes.flags, &base->flags, err));
	if (runner->splits_functions)
		TRY(ARRAY_PUSH(changes.options, "-ffunction-sections", err));
	if (runner->splits_functions && runner->splits_data)
		TRY(ARRAY_PUSH(changes.options, "-fdata-sections", err));
	if (mode != LINK_AS_ASKED)
		TRY(keep_symbols(toolchain, &changes, err));
	if (runner->blocks)
		TRY(link_blocks_add_flags(toolchain, runner->blocks, &changes, err));
	if (runner->cache.flag)
		TRY(ARRAY_PUSH(changes.flags, runner->cache.flag, err));
	TRY(choose_map(runner, mode, &changes, err));
	return link_command_render(toolchain->command, &changes, toolchain->stage->directory,
				   &toolchain->stage->arena, arguments, err);
}

enum of_status link_runner_run(struct link_runner *runner, const struct link_changes *changes,
			       enum link_mode mode, struct of_error *err)
{
	struct stage *stage = runner->toolchain->stage;
	AUTO_FREE text_array arguments = {0};
	TRY(make_arguments(runner, changes, mode, &arguments, err));
	struct process_spec spec = {.arguments = arguments.items,
				    .input_path = runner->input_path,
				    .inherits_errors = runner->runs++ == 0,
				    .interrupts = runner->toolchain->interrupts,
				    .setting = runner->cache.setting};
	TRY(stage_file(stage, "printed", &spec.output_path, err));
	TRY(stage_file(stage, "messages", &spec.error_path, err));
	/* The last output is still mapped, and must not be written over. */
	unlink(stage->output);
	struct process_result result;
	enum of_status status = process_run(&spec, &result, err);
	/* After an interrupt too, since this tidies up. */
	TRY(lto_cache_update(&runner->cache, runner->toolchain, runner->map_path, err));
	TRY(status);
	runner->printed_path = spec.output_path;
	if (result.status == 0)
		return OF_OK;
	stage->keeps_new_files = true;
	if (!spec.inherits_errors)
		TRY(file_copy_to_stream(spec.error_path, runner->diagnostics, err));
	return FAIL(err, OF_E_INPUT, "%s: the link failed: %s %s %d; see its messages above",
		    stage->output, arguments.items[0],
		    result.signal ? "was ended by signal" : "exited with status",
		    result.signal ? result.signal : result.status);
}

enum of_status link_runner_print(const struct link_runner *runner, FILE *stream,
				 struct of_error *err)
{
	if (runner->printed_path)
		TRY(file_copy_to_stream(runner->printed_path, stream, err));
	/* Or else the report would land in the middle of a line, in a log of both streams. */
	fflush(stream);
	return OF_OK;
}
