/* The reader of nm listings. */
#include "support.h"

#include "binary/binary.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(binary) struct binary *binary = NULL;
	struct of_error error;
	if (binary_open(fuzz_file(data, size), NULL, &binary, &error) != OF_OK)
		return 0;
	ARRAY_EACH (function, binary->functions) {
		binary_find_address(binary, function->address + function->size - 1);
		binary_find_name(binary, function->name);
	}
	return 0;
}
