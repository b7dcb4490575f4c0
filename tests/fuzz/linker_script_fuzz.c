/* The search for a place in a user's linker script. */
#include "support.h"

#include <stdlib.h>

#include "base/text.h"
#include "linker/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_FREE text_buffer copy = {0};
	if (text_append(&copy, data, size, NULL) != OF_OK)
		return 0;
	const char *text = copy.items;

	struct script_outline outline = script_outline_of(text);
	if (!outline.has_place)
		return 0;
	if (text + outline.place + outline.passed.length != outline.statement.start)
		abort();
	script_may_move(&outline, ".text.main");
	script_defines(text, "_stext");
	return 0;
}
