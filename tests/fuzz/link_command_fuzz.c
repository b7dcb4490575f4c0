/* The syntax of response files, and the words of one as a link command. */
#include "support.h"

#include <stdlib.h>

#include "run/link/command_line.h"
#include "run/link/response_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_FREE text_buffer copy = {0};
	if (text_append(&copy, data, size, NULL) != OF_OK)
		return 0;
	const char *text = copy.items;
	SCOPED(arena) struct arena arena = {0};
	AUTO_FREE text_array words = {0};
	/* An `@` would open whatever file the input names. */
	if (strchr(text, '@') || response_file_split(text, &arena, &words, NULL) != OF_OK ||
	    !words.count || ARRAY_PUSH(words, NULL, NULL) != OF_OK)
		return 0;
	SCOPED(link_command) struct link_command command = {0};
	if (link_command_parse(words.items, &command, NULL) != OF_OK || !command.is_link)
		return 0;
	struct link_changes changes = {.edits = command.unstripping, .first_script = "order.ld"};
	AUTO_FREE text_array arguments = {0};
	link_command_render(&command, &changes, NULL, &arena, &arguments, NULL);
	return 0;
}
