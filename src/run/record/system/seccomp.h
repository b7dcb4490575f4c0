/* The seccomp filter, which stops the program at the few system calls that the recorder follows. */
#ifndef RUN_RECORD_SYSTEM_SECCOMP_H
#define RUN_RECORD_SYSTEM_SECCOMP_H

#include <stdbool.h>

/* What is followed beside signals, as bits. */
enum followed {
	FOLLOW_LIBRARIES = 1 << 0,
	FOLLOW_DATA = 1 << 1,
};

/* Applies to the calling process and all its descendants, for good. Sets errno on failure. */
bool seccomp_install(unsigned followed);

#endif
