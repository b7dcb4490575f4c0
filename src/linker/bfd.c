/* GNU ld. It takes an order as a script, and since 2.43 as a file of statements too. */
#include "base/text.h"
#include "ldscripts.h"
#include "linker/linker.h"

/* It translates its headings, but not these words of its scripts. */
static bool wrote_map_line(const char *line)
{
	return text_after(line, "LOAD ") || text_after(line, "OUTPUT(");
}

const struct linker bfd_linker = {
	.name = "GNU ld",
	.flavor = "bfd",
	.version = "GNU ld *",
	.wrote_map_line = wrote_map_line,
	.formats = (const struct order_format[]){{"bfd", TEMPLATE_BFD, ENTRY_STATEMENT,
						  TEMPLATE_BFD_DATA},
						 {"bfd-2.43", TEMPLATE_BFD_ORDERING,
						  ENTRY_STATEMENT, TEMPLATE_BFD_ORDERING_DATA},
						 {0}},
};
