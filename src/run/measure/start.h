/* One start of one build, and what it cost. Nothing that it started runs on afterwards. */
#ifndef RUN_MEASURE_START_H
#define RUN_MEASURE_START_H

#include "run/measure/subject.h"

/* What the starts of one measurement have in common. */
struct starter {
	const struct measure_request *request;
	const struct interrupts *interrupts;
	size_t starts;	     /* made so far */
	int expected_status; /* that of a program's very first start */
	bool samples_memory; /* a server's always is; cleared if a program's cannot be read */
	bool has_warned_of_kill;
};

/* Fails if a server would seem ready before it is started. It may read files of the build. */
enum of_status start_prepare(const struct starter *starter, const struct subject *subject,
			     struct of_error *err);

enum of_status start_once(struct starter *starter, const struct subject *subject,
			  struct start_sample *sample, struct of_error *err);

#endif
