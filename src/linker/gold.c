/* gold. It takes a list of sections, and puts the rest first unless the list ends in a pattern. */
#include "base/text.h"
#include "ldscripts.h"
#include "linker/linker.h"

static bool wrote_map_line(const char *line)
{
	return text_after(line, " ** ");
}

const struct linker gold_linker = {
	.name = "gold",
	.flavor = "gold",
	.version = "GNU gold *",
	.mark_section = ".note.gnu.gold-version",
	.wrote_map_line = wrote_map_line,
	.formats =
		(const struct order_format[]){
			{"gold", TEMPLATE_GOLD_ORDERING, ENTRY_SECTION, TEMPLATE_GOLD_DATA}, {0}},
	.list_options = (const char *const[]){"--section-ordering-file", NULL},
	.has_slow_map = true,
	.takes_last_mention = true,
	.may_put_order_last = true,
};
