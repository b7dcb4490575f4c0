/* What to do at each kind of stop. */
#ifndef RUN_RECORD_STOPS_H
#define RUN_RECORD_STOPS_H

#include "run/record/recorder.h"

enum of_status handle_stop(struct recorder *recorder, const struct stop *stop,
			   struct of_error *err);

#endif
