/* A thread's stop for a signal, which is either one of the recorder's traps or the program's own.
 */
#ifndef RUN_RECORD_SIGNALS_H
#define RUN_RECORD_SIGNALS_H

#include "run/record/recorder.h"

enum of_status handle_signal(struct recorder *recorder, struct task *task, int signal,
			     struct of_error *err);

#endif
