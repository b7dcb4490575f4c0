#include "run/link/user_scripts.h"

#include <stdlib.h>

#include "base/path.h"
#include "run/link/files.h"
#include "run/link/settings.h"

void script_survey_deinit(struct script_survey *survey)
{
	free(survey->all_text.items);
	free(survey->host_text.items);
	free(survey->host_files.items);
	arena_deinit(&survey->arena);
}

/* Looks where a linker does. *@out is NULL if the file is not there. */
static enum of_status find_script(struct script_survey *survey,
				  const struct link_toolchain *toolchain, const char *name,
				  const char **out, struct of_error *err)
{
	*out = name;
	return path_is_regular_file(name)
		       ? OF_OK
		       : link_toolchain_search(toolchain, name, &survey->arena, out, err);
}

static enum of_status read_script(struct script_survey *survey, const char *path, text_buffer *text,
				  struct of_error *err)
{
	if (survey->host_files.count > SCRIPT_INCLUDE_LIMIT)
		return FAIL(err, OF_E_LIMIT,
			    "%s: more than the limit of %d included scripts; check that none "
			    "includes itself",
			    path, SCRIPT_INCLUDE_LIMIT);
	TRY(ARRAY_PUSH(survey->host_files, path, err));
	return file_read_text(path, text, err);
}

/* An INCLUDE whose file is not found stays, for the linker to look for. */
static enum of_status write_in_includes(struct script_survey *survey,
					const struct link_toolchain *toolchain,
					struct of_error *err)
{
	text_buffer *text = &survey->host_text;
	struct script_text include, file;
	for (size_t done = 0; script_find_include(text->items + done, &include, &file);) {
		const char *name, *path;
		TRY(arena_copy(&survey->arena, file.start, file.length, &name, err));
		TRY(find_script(survey, toolchain, name, &path, err));
		done = include.start - text->items + (path ? 0 : include.length);
		if (!path)
			continue;
		AUTO_FREE text_buffer rest = {0};
		TRY(text_append_string(&rest, "\n", err));
		TRY(text_append_string(&rest, include.start + include.length, err));
		text->count = done;
		TRY(read_script(survey, path, text, err));
		TRY(text_append(text, rest.items, rest.count, err));
	}
	return OF_OK;
}

static enum of_status consider(struct script_survey *survey, const struct link_toolchain *toolchain,
			       const struct file_option *script, enum script_host kind,
			       struct of_error *err)
{
	if (survey->host || survey->is_out_of_reach || !script->path)
		return OF_OK;
	survey->first_path = survey->first_path ? survey->first_path : script->path;
	survey->host_text.count = survey->host_files.count = 0;
	TRY(text_append_string(&survey->host_text, "", err));
	const char *path;
	TRY(find_script(survey, toolchain, script->path, &path, err));
	if (path) {
		TRY(read_script(survey, path, &survey->host_text, err));
		TRY(write_in_includes(survey, toolchain, err));
	}
	TRY(text_append_string(&survey->all_text, survey->host_text.items, err));
	TRY(text_append_string(&survey->all_text, "\n", err));
	survey->outline = script_outline_of(survey->host_text.items);
	survey->replaces_default |= !survey->outline.only_inserts;
	survey->has_regions |= survey->outline.has_regions;
	survey->host = survey->outline.has_place ? kind : HOST_NONE;
	survey->host_option = script;
	if (survey->host != HOST_ADDED)
		return OF_OK;
	SCOPED(link_changes) struct link_changes trial = {0};
	TRY(settings_redirect(toolchain, script->path, "", &trial, err));
	survey->is_out_of_reach = trial.edits.count == 0;
	survey->host = survey->is_out_of_reach ? HOST_NONE : HOST_ADDED;
	return OF_OK;
}

static bool is_named_by(const struct link_command *command, const char *path)
{
	ARRAY_EACH (script, command->scripts)
		if (text_equals(script->path, path))
			return true;
	return false;
}

static enum of_status consider_built_in(struct script_survey *survey,
					struct link_toolchain *toolchain, struct of_error *err)
{
	survey->host_text.count = survey->host_files.count = 0;
	TRY(text_append_string(&survey->host_text, "", err));
	TRY(link_toolchain_default_script(toolchain, &survey->host_text, err));
	survey->outline = script_outline_of(survey->host_text.items);
	survey->host = survey->outline.has_place ? HOST_BUILT_IN : HOST_NONE;
	return OF_OK;
}

enum of_status script_survey_init(struct script_survey *survey, struct link_toolchain *toolchain,
				  struct of_error *err)
{
	const struct link_command *command = toolchain->command, *line = &toolchain->line;
	ARRAY_EACH (script, command->scripts)
		TRY(consider(survey, toolchain, script, HOST_NAMED, err));
	ARRAY_EACH (script, line->scripts)
		if (!is_named_by(command, script->path))
			TRY(consider(survey, toolchain, script, HOST_ADDED, err));
	if (!survey->replaces_default)
		TRY(consider(survey, toolchain, &command->default_script, HOST_NAMED, err));
	if (!survey->replaces_default)
		TRY(consider(survey, toolchain, &line->default_script, HOST_ADDED, err));
	if (survey->host || survey->replaces_default || !toolchain->linker ||
	    toolchain->linker->list_options)
		return OF_OK;
	return consider_built_in(survey, toolchain, err);
}

/* lld sorts within each statement, so its list takes no code away from any. */
bool script_survey_is_doubtful(const struct script_survey *survey, const struct linker *linker)
{
	if (survey->host)
		return survey->outline.has_more_conditions;
	return survey->first_path && !linker->moves_by_symbol;
}

enum of_status script_survey_replace_host(const struct script_survey *survey,
					  const struct link_toolchain *toolchain, const char *copy,
					  struct link_changes *changes, struct of_error *err)
{
	struct arena *arena = &toolchain->stage->arena;
	if (survey->host == HOST_BUILT_IN) {
		TRY(ARRAY_PUSH(changes->flags, "--default-script", err));
		return ARRAY_PUSH(changes->flags, copy, err);
	}
	/* Linkers look for a script's inputs beside it, too. */
	if (survey->outline.names_inputs) {
		const char *path = survey->host_files.items[0], *flag;
		TRY(arena_format(arena, &flag, err, "-L%.*s.", (int)(path_file_name(path) - path),
				 path));
		TRY(ARRAY_PUSH(changes->flags, flag, err));
	}
	if (survey->host == HOST_ADDED)
		return settings_redirect(toolchain, survey->host_option->path, copy, changes, err);
	return link_changes_replace(changes, toolchain->command, survey->host_option, copy, arena,
				    err);
}
