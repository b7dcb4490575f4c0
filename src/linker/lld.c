/* LLVM's lld. It takes a list of symbols. */
#include "base/text.h"
#include "ldscripts.h"
#include "linker/linker.h"

static bool wrote_map_line(const char *line)
{
	return strstr(line, " Size Align Out ") && strstr(line, " LMA ");
}

const struct linker lld_linker = {
	.name = "lld",
	.flavor = "lld",
	.version = "*LLD [0-9]*",
	.mark_section = ".comment",
	.mark_text = "LLD ",
	.wrote_map_line = wrote_map_line,
	.map_columns = &(const struct map_columns){.has_load_address = true, .sizes_are_hex = true},
	.formats =
		(const struct order_format[]){{"lld", "@ENTRIES@", ENTRY_SYMBOL, TEMPLATE_LLD_DATA},
					      {0}},
	/* It also warns of symbols that it did order, which --fatal-warnings would make errors. */
	.list_options =
		(const char *const[]){"--no-warn-symbol-ordering", "--symbol-ordering-file", NULL},
	.cache_option = "--thinlto-cache-dir=",
	.block_options = &(const struct block_options){"--lto-basic-block-address-map",
						       "--lto-basic-block-sections=",
						       "--lto-unique-basic-block-section-names"},
	.moves_by_symbol = true,
	.may_put_order_midway = true,
};
