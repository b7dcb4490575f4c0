/* An ELF file: its layout, symbols, debug link, unwind tables, debug information, and the scan of
 * its code. */
#include "support.h"

#include "binary/source_functions.h"

#include "names/lookup/fingerprint.h"
#include "order/blocks/code.h"
#include "sites/sites.h"

static void find_sites(const struct binary *binary, const struct site_options *options)
{
	AUTO(site_list) struct site_list *list = NULL;
	site_list_create(binary, options, &list, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(binary) struct binary *binary = NULL;
	struct of_error error;
	const char *path = fuzz_file(data, size);
	if (binary_open(path, &(struct binary_options){.uses_unwind_tables = true}, &binary,
			&error) == OF_OK)
		find_sites(binary, &(struct site_options){.no_symbols = true});
	binary_free(TAKE(binary));
	if (binary_open(path, NULL, &binary, &error) != OF_OK)
		return 0;
	SCOPED(arena) struct arena arena = {0};
	const struct source_position *positions;
	source_lines_read(binary, &arena, NULL, &positions, &error);
	SCOPED(source_functions) struct source_functions sources = {0};
	source_functions_read(binary, NULL, &sources, &error);
	find_sites(binary, &(struct site_options){.inlined = true, .blocks = true});
	SCOPED(block_map) struct block_map map = {0};
	if (block_map_read(&map, binary, &error) == OF_OK)
		for (uint32_t i = 0; i < binary->functions.count; i++)
			block_code_shape(&map, i);

	SCOPED(fingerprints) struct fingerprints prints = {.binary = binary};
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		const struct function *function = &binary->functions.items[i];
		binary_find_address(binary, function->address + function->size - 1);
		binary_find_name(binary, function->name);
		uint64_t print;
		if (code_can_be_scanned(binary))
			fingerprint_of(&prints, i, FINGERPRINT_DEPTH, &print, &error);
	}
	return 0;
}
