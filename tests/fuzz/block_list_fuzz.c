/* The block list's reader. What it accepts must be written so that it reads the same again. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

#include "order/blocks/list.h"

static enum of_status rewrite(const void *data, size_t size, char **text)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_from_memory("blocks", data, size, &input, NULL));
	SCOPED(block_list) struct block_list list = {0};
	TRY(block_list_parse(&list, input, NULL));
	return block_list_text(&list, text, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_FREE char *once = NULL, *twice = NULL;
	if (rewrite(data, size, &once) == OF_OK &&
	    (rewrite(once, strlen(once), &twice) != OF_OK || strcmp(once, twice) != 0))
		abort();
	return 0;
}
