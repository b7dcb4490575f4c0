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
	if (outline.has_place && text[outline.place] != '*' &&
	    !text_after(text + outline.place, "KEEP") &&
	    !text_after(text + outline.place, "EXCLUDE_FILE"))
		abort();
	return 0;
}
