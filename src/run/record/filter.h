/* The seccomp filter, which stops the program at the few system calls that the recorder follows. */
#ifndef RUN_RECORD_FILTER_H
#define RUN_RECORD_FILTER_H

#include <stdbool.h>

/* Applies to the calling process and all its descendants, for good. Sets errno on failure. */
bool filter_install(bool follow_libraries);

#endif
