#ifndef RUN_DESCRIPTOR_H
#define RUN_DESCRIPTOR_H

#include <fcntl.h>
#include <unistd.h>

/* If a standard descriptor is closed, a new file takes its number, and would get our messages. */
static inline int descriptor_above_standard(int descriptor)
{
	if (descriptor < 0 || descriptor > STDERR_FILENO)
		return descriptor;
	int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(descriptor);
	return moved;
}

#endif
