/* The seccomp filter, which stops the program at the few system calls that the recorder follows. */
#ifndef RUN_RECORD_SYSTEM_SECCOMP_H
#define RUN_RECORD_SYSTEM_SECCOMP_H

#include <stdbool.h>

/* Applies to the calling process and all its descendants, for good. Sets errno on failure. */
bool seccomp_install(bool follow_libraries);

#endif
