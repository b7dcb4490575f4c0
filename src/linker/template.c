#include "linker/template.h"

#include <stdbool.h>
#include <string.h>

void template_print_until_field(const char **cursor, FILE *file)
{
	const char *start = *cursor, *field = strchrnul(start, '@');
	fwrite(start, 1, field - start, file);
	*cursor = field;
	if (!*field)
		return;
	const char *after = strchr(field + 1, '@') + 1;
	bool starts_line = field == start || field[-1] == '\n';
	*cursor = after + (starts_line && *after == '\n');
}
