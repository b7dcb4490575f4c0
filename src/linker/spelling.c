#include "linker/spelling.h"

const char *const spelling_names[] = {"portable", NULL};

enum of_status order_write(const struct spelling_request *request, FILE *file, struct of_error *err)
{
	(void)err;
	ARRAY_EACH (index, *request->functions) {
		const struct function *function = &request->binary->functions.items[*index];
		for (uint32_t i = 0; i < function->alias_count; i++)
			fprintf(file, ".text.%s\n", function->aliases[i]);
		fputc('\n', file);
	}
	return OF_OK;
}
