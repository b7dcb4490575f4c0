/* The trace reader that FUZZ_FORMAT names, every recogniser, and what consumes the events. */
#include "support.h"

#include <stdlib.h>

#include "profile/module_profile.h"
#include "trace/native/writer.h"
#include "trace/reader.h"

static void try_recognizers(const char *path)
{
	AUTO(input) struct input *input = NULL;
	struct trace_head head = {.path = path};
	if (input_open(path, &input, NULL) != OF_OK ||
	    input_peek(input, &head.text, &head.length, NULL) != OF_OK)
		abort();
	for (const struct trace_reader *const *reader = trace_readers; *reader; reader++)
		if ((*reader)->recognizes)
			(*reader)->recognizes(&head);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = fuzz_file(data, size);
	try_recognizers(path);

	struct trace_request request = {
		.paths = &path, .path_count = 1, .format = getenv("FUZZ_FORMAT")};
	SCOPED(profile) struct profile profile = {0};
	SCOPED(native_writer) struct native_writer writer;
	native_writer_init(&writer, fuzz_discard(), &profile.catalog, false);
	struct of_error error;
	enum of_status status = profile_read(&profile, &request, &writer.sink, &error);
	if (status == OF_E_USAGE && strstr(error.message, "no input format"))
		abort();
	SCOPED(module_profile) struct module_profile view = {0};
	if (status == OF_OK)
		module_profile_init(&view, &profile, &(struct module_choice){0}, &error);
	return 0;
}
