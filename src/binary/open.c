/* Decides where a binary's symbols come from: the file, its debug file, or an nm listing. */
#include <elf.h>
#include <sys/stat.h>

#include "base/text.h"
#include "binary/builder.h"
#include "binary/debug_file.h"
#include "binary/elf_file.h"
#include "binary/listing.h"
#include "binary/unwind_tables.h"

static enum of_status read_without_symbols(struct binary *binary, struct of_error *err)
{
	if (!binary->build_id)
		return FAIL(err, OF_E_INPUT,
			    "%s: has no build id, so nothing could give its functions their names "
			    "later; link it with -Wl,--build-id",
			    binary->path);
	AUTO_FREE code_symbol_array found = {0};
	TRY(unwind_tables_read(binary, &found, err));
	if (!found.count)
		return FAIL(err, OF_E_INPUT,
			    "%s: its unwind tables show no function; build it with "
			    "-fasynchronous-unwind-tables, or record a copy that has symbols",
			    binary->path);
	binary->is_nameless = true;
	return binary_build(binary, &found, err);
}

static enum of_status read_elf(struct binary *binary, const struct binary_options *options,
			       struct of_error *err)
{
	TRY(elf_file_open(binary->path, &binary->elf, err));
	TRY(elf_file_read_layout(binary, err));
	if (options->uses_unwind_tables)
		return read_without_symbols(binary, err);
	TRY(debug_file_attach(binary, options, err));
	if (!elf_file_has_symbols(binary->elf))
		TRY(debug_file_attach_embedded(binary, err));
	/* The debug file comes first, because `strip -x` leaves a table without the statics. */
	if (binary->debug_elf && elf_file_has_symbols(binary->debug_elf))
		TRY(elf_file_read_symbols(binary, binary->debug_elf, err));
	else if (elf_file_has_symbols(binary->elf))
		TRY(elf_file_read_symbols(binary, binary->elf, err));
	if (binary->functions.count == 0 && options->debug_file)
		return FAIL(err, OF_E_NO_SYMBOLS,
			    "%s: stripped, and %s has no symbols for it (build id %s); name the "
			    "debug file of this build, or use the binary from before strip",
			    binary->path, options->debug_file,
			    binary->build_id ? binary->build_id : "none");
	if (binary->functions.count == 0)
		return FAIL(err, OF_E_NO_SYMBOLS,
			    "%s: stripped, and no debug file was found; name that with "
			    "--debug-file, or use the binary from before strip",
			    binary->path);
	return OF_OK;
}

static bool is_regular_file(const struct input *input, const char *path)
{
	struct stat status;
	return !text_equals(path, "-") && fstat(input->descriptor, &status) == 0 &&
	       S_ISREG(status.st_mode);
}

static enum of_status read_any(struct binary *binary, const struct binary_options *options,
			       struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(binary->path, &input, err));
	const char *head;
	size_t length;
	TRY(input_peek(input, &head, &length, err));
	if (text_after(head, ELFMAG)) {
		if (!is_regular_file(input, binary->path))
			return FAIL(err, OF_E_USAGE,
				    "%s: an ELF file cannot be read from a pipe; give its path",
				    input->name);
		return read_elf(binary, options, err);
	}
	if (text_after(head, "#!"))
		return FAIL(err, OF_E_INPUT,
			    "%s: a script, not an ELF file; name the program that it starts "
			    "(libtool keeps that in .libs/)",
			    input->name);
	if (memchr(head, '\0', length))
		return FAIL(
			err, OF_E_INPUT,
			"%s: not an ELF file, nor an nm listing saved as UTF-8; name the linked "
			"program or shared library",
			input->name);
	TRY(listing_read(binary, input, options->warnings, err));
	if (options->debug_file)
		return FAIL(
			err, OF_E_USAGE,
			"%s: an nm listing has no build id to check a debug file against; leave "
			"out --debug-file, or name the ELF file",
			input->name);
	return OF_OK;
}

enum of_status binary_open(const char *path, const struct binary_options *options,
			   struct binary **out, struct of_error *err)
{
	static const struct binary_options defaults;
	AUTO(binary) struct binary *binary = NULL;
	TRY(binary_create(path, &binary, err));
	TRY(read_any(binary, options ? options : &defaults, err));
	*out = TAKE(binary);
	return OF_OK;
}
