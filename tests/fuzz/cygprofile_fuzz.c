/* cygprofile's logs and dumps, which get past their parser only with a binary that fits them. */
#include "support.h"

#include <stdlib.h>

#include "profile/module_profile.h"
#include "trace/native/writer.h"

static const struct binary *listed_binary(void)
{
	static const char listing[] = "0000000000001000 T linker_script_start_of_text\n"
				      "0000000000001000 0000000000000040 T main\n"
				      "0000000000001040 0000000000000020 T setup\n"
				      "0000000000001040 0000000000000020 T setup_alias\n"
				      "0000000000001060 0000000000000020 t step\n"
				      "0000000000001081 0000000000000010 t step\n"
				      "00000000000010a0 0000000000000010 t main.cold\n";
	static struct binary *binary;
	if (!binary && binary_open(fuzz_file((const uint8_t *)listing, sizeof listing - 1), NULL,
				   &binary, NULL) != OF_OK)
		abort();
	return binary;
}

static void read_as(const char *format, const char *path, bool group_by_thread)
{
	struct trace_request request = {.paths = &path,
					.path_count = 1,
					.format = format,
					.binary = listed_binary(),
					.readers.group_by_thread = group_by_thread};
	SCOPED(profile) struct profile profile = {0};
	SCOPED(native_writer) struct native_writer writer;
	native_writer_init(&writer, fuzz_discard(), &profile.catalog, false);
	struct of_error error;
	SCOPED(module_profile) struct module_profile view = {0};
	if (profile_read(&profile, &request, &writer.sink, &error) == OF_OK)
		module_profile_init(&view, &profile, &(struct module_choice){0}, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	listed_binary();
	const char *path = fuzz_file(data, size);
	read_as("cyglog", path, size % 2);
	read_as("hitmap", path, false);
	return 0;
}
