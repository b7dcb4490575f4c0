#include "support.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

const char *fuzz_file(const uint8_t *data, size_t size)
{
	static char path[32];
	static int descriptor = -1;
	if (descriptor < 0) {
		descriptor = memfd_create("fuzz", 0);
		snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
	}
	if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) != (ssize_t)size)
		abort();
	return path;
}

FILE *fuzz_discard(void)
{
	static FILE *stream;
	if (!stream)
		stream = fopen("/dev/null", "w");
	return stream;
}
