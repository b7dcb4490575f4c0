/* The reader of a saved measurement. What it accepts must have every text that the report shows. */
#include "support.h"

#include <stdlib.h>

#include "analysis/saved_measurement.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(input) struct input *input = NULL;
	SCOPED(saved_measurement) struct saved_measurement saved = {0};
	if (input_from_memory("measurement", data, size, &input, NULL) != OF_OK ||
	    saved_measurement_parse(&saved, input->name, input, NULL) != OF_OK)
		return 0;
	if (!saved.builds[BEFORE] || !saved.builds[AFTER] || !saved.result)
		abort();
	ARRAY_EACH (figure, saved.figures)
		if (!figure->metric || !figure->change)
			abort();
	return 0;
}
