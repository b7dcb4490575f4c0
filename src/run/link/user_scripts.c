#include "run/link/user_scripts.h"

#include <stdlib.h>

#include "base/path.h"
#include "run/link/files.h"

void script_survey_deinit(struct script_survey *survey)
{
	free(survey->host_text.items);
	free(survey->host_files.items);
	arena_deinit(&survey->arena);
}

/* Looks where a linker does. *@out is NULL if the file is not there. */
static enum of_status find_script(struct script_survey *survey, const struct link_command *command,
				  const char *name, const char **out, struct of_error *err)
{
	*out = name;
	for (size_t next = 0; !path_is_regular_file(*out); next++) {
		if (next == command->search_path.count) {
			*out = NULL;
			break;
		}
		TRY(path_join(&survey->arena, command->search_path.items[next], name, out, err));
	}
	return OF_OK;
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
					const struct link_command *command, struct of_error *err)
{
	text_buffer *text = &survey->host_text;
	struct script_text include, file;
	for (size_t done = 0; script_find_include(text->items + done, &include, &file);) {
		const char *name, *path;
		TRY(arena_copy(&survey->arena, file.start, file.length, &name, err));
		TRY(find_script(survey, command, name, &path, err));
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

enum of_status script_survey_init(struct script_survey *survey, const struct link_command *command,
				  struct of_error *err)
{
	ARRAY_EACH (script, command->scripts) {
		survey->outline = (struct script_outline){0};
		survey->host_text.count = survey->host_files.count = 0;
		const char *path;
		TRY(find_script(survey, command, script->path, &path, err));
		if (path) {
			TRY(read_script(survey, path, &survey->host_text, err));
			TRY(write_in_includes(survey, command, err));
			survey->outline = script_outline_of(survey->host_text.items);
		}
		survey->replaces_default |= !survey->outline.only_inserts;
		survey->takes_code |= survey->outline.takes_code;
		survey->has_regions |= survey->outline.has_regions;
		if (survey->outline.has_place) {
			survey->host = script;
			break;
		}
	}
	return OF_OK;
}
