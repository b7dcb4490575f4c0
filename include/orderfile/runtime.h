/* The instrumentation runtime, liborderfile-rt. A program needs this header only to mark phases. */
#ifndef ORDERFILE_RUNTIME_H
#define ORDERFILE_RUNTIME_H

#ifdef __cplusplus
extern "C" {
#endif

/**
 * End the current phase, for every thread of the calling process.
 *
 * A program starts in phase 0, its start-up. A forked child goes on in its parent's phase.
 * The call cannot fail, and is safe in a signal handler.
 */
void of_end_phase(void);

#ifdef __cplusplus
}
#endif

#endif
