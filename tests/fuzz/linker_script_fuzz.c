/* The search for a place in a user's linker script. */
#include "support.h"

#include <stdlib.h>

#include "base/text.h"
#include "linker/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_FREE char *text = strndup((const char *)data, size);
	if (!text)
		return 0;
	struct script_outline outline = script_outline_of(text);
	if (outline.has_place && text[outline.place] != '*' &&
	    !text_after(text + outline.place, "KEEP"))
		abort();
	return 0;
}
