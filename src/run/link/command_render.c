/* Turns a link command's words, with changes, back into arguments. */
#include <stdlib.h>

#include "run/link/command_line.h"

void link_changes_deinit(struct link_changes *changes)
{
	free(changes->edits.items);
	free(changes->options.items);
	free(changes->flags.items);
}

enum of_status link_changes_replace(struct link_changes *changes,
				    const struct link_command *command,
				    const struct file_option *option, const char *path,
				    struct arena *arena, struct of_error *err)
{
	struct word_edit edit = {option->last_word, NULL};
	const char *old = command->words.items[edit.word].text;
	TRY(arena_format(arena, &edit.text, err, "%.*s%s", (int)(option->path - old), old, path));
	return ARRAY_PUSH(changes->edits, edit, err);
}

static enum of_status add_flag(const struct link_command *command, const char *flag,
			       text_array *arguments, struct of_error *err)
{
	if (!command->runs_linker)
		TRY(ARRAY_PUSH(*arguments, "-Xlinker", err));
	return ARRAY_PUSH(*arguments, flag, err);
}

static enum of_status add_options(const struct link_command *command,
				  const struct link_changes *changes, text_array *arguments,
				  struct of_error *err)
{
	ARRAY_EACH (option, changes->options)
		TRY(ARRAY_PUSH(*arguments, *option, err));
	ARRAY_EACH (flag, changes->flags)
		TRY(add_flag(command, *flag, arguments, err));
	return OF_OK;
}

/* The argument that brings the first script, or the end of the options. */
static size_t first_script_position(const struct link_command *command)
{
	if (!command->scripts.count)
		return command->options_end;
	const struct word *words = command->words.items;
	size_t position = command->scripts.items->first_word;
	while (words[position].holder != NO_INDEX)
		position = words[position].holder;
	return position -
	       (words[position - 1].form == WORD_XLINKER && words[position - 1].holder == NO_INDEX);
}

enum of_status link_command_render(const struct link_command *command,
				   const struct link_changes *changes, const char *directory,
				   struct arena *arena, text_array *arguments, struct of_error *err)
{
	const word_array *words = &command->words;
	AUTO_FREE const char **texts = NULL;
	TRY(ALLOCATE(texts, words->count, err));
	TRY(words_edit(words, &changes->edits, directory, arena, texts, err));
	size_t script_position = changes->first_script ? first_script_position(command) : SIZE_MAX;
	for (size_t i = 0; i <= words->count; i++) {
		if (i == script_position) {
			TRY(add_flag(command, "-T", arguments, err));
			TRY(add_flag(command, changes->first_script, arguments, err));
		}
		if (i == command->options_end)
			TRY(add_options(command, changes, arguments, err));
		if (i < words->count && words->items[i].holder == NO_INDEX)
			TRY(ARRAY_PUSH(*arguments, texts[i] ? texts[i] : words->items[i].text,
				       err));
	}
	return ARRAY_PUSH(*arguments, NULL, err);
}
