/* Decides where a binary's symbols come from. */
#include "binary/builder.h"
#include "binary/elf_file.h"

enum of_status binary_open(const char *path, const struct binary_options *options,
			   struct binary **out, struct of_error *err)
{
	(void)options;
	AUTO(binary) struct binary *binary = NULL;
	TRY(binary_create(path, &binary, err));
	TRY(elf_file_open(path, &binary->elf, err));
	TRY(elf_file_read_layout(binary, err));
	if (elf_file_has_symbols(binary->elf))
		TRY(elf_file_read_symbols(binary, binary->elf, err));
	if (binary->functions.count == 0)
		return FAIL(err, OF_E_NO_SYMBOLS,
			    "%s: stripped: it has no function symbols; use the binary from before "
			    "strip",
			    path);
	*out = TAKE(binary);
	return OF_OK;
}
