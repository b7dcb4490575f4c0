/* Turns a link command's words, with changes, back into arguments. */
#include "base/output.h"
#include "run/link/command_line.h"
#include "run/link/response_file.h"

#include <stdlib.h>

struct renderer {
	const struct link_command *command;
	struct arena *arena;
	text_array *arguments;
	text_buffer comma_list; /* a `-Wl,...` that is not finished */
};

static void renderer_deinit(struct renderer *renderer)
{
	free(renderer->comma_list.items);
}

static enum of_status finish_comma_list(struct renderer *renderer, struct of_error *err)
{
	text_buffer *list = &renderer->comma_list;
	if (!list->count)
		return OF_OK;
	const char *argument;
	TRY(arena_copy(renderer->arena, list->items, list->count, &argument, err));
	list->count = 0;
	return ARRAY_PUSH(*renderer->arguments, argument, err);
}

static enum of_status add(struct renderer *renderer, const char *text, enum word_route route,
			  struct of_error *err)
{
	text_buffer *list = &renderer->comma_list;
	if (route != ROUTE_WL_CONTINUED)
		TRY(finish_comma_list(renderer, err));
	if (route == ROUTE_WL || route == ROUTE_WL_CONTINUED) {
		const char *lead = list->count ? "," : "-Wl,";
		TRY(text_append_string(list, lead, err));
		return text_append_string(list, text, err);
	}
	if (route == ROUTE_XLINKER && !renderer->command->runs_linker)
		TRY(ARRAY_PUSH(*renderer->arguments, "-Xlinker", err));
	return ARRAY_PUSH(*renderer->arguments, text, err);
}

static enum of_status add_pair(struct renderer *renderer, const char *option, const char *value,
			       enum word_route route, struct of_error *err)
{
	TRY(add(renderer, option, route, err));
	return add(renderer, value, route, err);
}

static bool is_dropped(const struct link_command *command, const struct link_changes *changes,
		       size_t index)
{
	const struct user_script *replaced = changes->replaced;
	enum word_use use = command->words.items[index].use;
	return (use == USE_OUTPUT && changes->output) ||
	       ((use == USE_STRIP || use == USE_PRINT_MAP) && changes->is_preliminary) ||
	       (replaced && index - replaced->first_word < replaced->word_count);
}

/* A compiler moves its own -T to the end of the linker's line, so a replacement takes that route.
 */
static enum of_status add_script(struct renderer *renderer, const struct link_changes *changes,
				 struct of_error *err)
{
	const struct user_script *replaced = changes->replaced;
	bool is_bare = replaced &&
		       renderer->command->words.items[replaced->first_word].route == ROUTE_BARE;
	return add_pair(renderer, "-T", changes->script, is_bare ? ROUTE_BARE : ROUTE_XLINKER, err);
}

static size_t script_position(const struct link_command *command,
			      const struct link_changes *changes)
{
	if (changes->replaced)
		return changes->replaced->first_word;
	return command->scripts.count ? command->scripts.items->first_word : command->words.count;
}

static enum of_status move_to_response_file(struct renderer *renderer, size_t first,
					    const char *path, struct of_error *err)
{
	text_array *arguments = renderer->arguments;
	AUTO(output) struct output *output = NULL;
	TRY(output_open(path, &output, err));
	for (size_t i = first; i < arguments->count; i++)
		response_file_print_word(output->file, arguments->items[i]);
	TRY(output_commit(output, err));
	arguments->count = first;
	const char *argument;
	TRY(arena_format(renderer->arena, &argument, err, "@%s", path));
	return ARRAY_PUSH(*arguments, argument, err);
}

enum of_status link_command_render(const struct link_command *command,
				   const struct link_changes *changes, const char *response_path,
				   struct arena *arena, text_array *arguments, struct of_error *err)
{
	SCOPED(renderer) struct renderer renderer = {command, arena, arguments, {0}};
	size_t inline_arguments = SIZE_MAX;
	for (size_t i = 0; i <= command->words.count; i++) {
		if (i == command->inline_words)
			inline_arguments = arguments->count;
		if (changes->script && i == script_position(command, changes))
			TRY(add_script(&renderer, changes, err));
		if (i == command->words.count)
			break;
		const struct link_word *word = &command->words.items[i];
		if (!is_dropped(command, changes, i))
			TRY(add(&renderer, word->text, word->route, err));
		else if (word->route != ROUTE_WL_CONTINUED)
			TRY(finish_comma_list(&renderer, err));
	}
	if (changes->splits_functions)
		TRY(add(&renderer, "-ffunction-sections", ROUTE_BARE, err));
	ARRAY_EACH (flag, changes->flags)
		TRY(add(&renderer, *flag, ROUTE_XLINKER, err));
	TRY(finish_comma_list(&renderer, err));
	if (inline_arguments != SIZE_MAX)
		TRY(move_to_response_file(&renderer, inline_arguments, response_path, err));
	/* Outside the response file, where a wrapper script can see it. */
	if (changes->output)
		TRY(add_pair(&renderer, "-o", changes->output, ROUTE_BARE, err));
	return ARRAY_PUSH(*arguments, NULL, err);
}
