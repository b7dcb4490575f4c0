/* --weight and --phase, which say how much and how early a trace counts. */
#ifndef CLI_EMPHASIS_H
#define CLI_EMPHASIS_H

#include "cli/command.h"
#include "profile/profile.h"

extern const struct option_spec emphasis_options[];

struct trace_emphasis {
	uint64_t weight, phase;
};

struct emphasis {
	text_array paths; /* the traces that only the options name, then the operands */
	ARRAY(struct trace_emphasis) traces; /* by path */
	struct invocation call;		     /* with those paths as its operands */
	struct event_sink sink, *also;
};

/* Fills in a zeroed @emphasis. Open the traces with its `call`. */
enum of_status emphasis_init(struct emphasis *emphasis, const struct invocation *call,
			     struct of_error *err);
void emphasis_deinit(struct emphasis *emphasis);

/* As profile_read(). Both @profile and @also get the runs with their weights. */
enum of_status emphasis_read(struct emphasis *emphasis, struct profile *profile,
			     const struct trace_request *request, struct event_sink *also,
			     struct of_error *err);

#endif
