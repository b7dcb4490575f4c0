/* The options and the opening of traces and binaries, which most commands share. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "cli/command.h"
#include "jobs/inputs.h"
#include "trace/filter_rules.h"
#include "trace/read.h"

extern const struct option_spec trace_options[];      /* -b, --module, --input-format, ... */
extern const struct option_spec debug_file_options[]; /* --debug-file */

struct trace_inputs {
	struct trace_request request;
	struct binary *binary;	      /* from -b, or NULL */
	bool takes_tree;	      /* set it first, if -b may name a directory */
	const char *tree;	      /* that directory, in place of `binary`; or NULL */
	struct filter_options filter; /* what the request filters by; a command may adjust it */
};

/*
 * Fills in a zeroed @inputs from the options and the operands. Declare it before the profile. An
 * ELF file as the last operand, after an emulator trace, is that trace's kernel.
 */
enum of_status trace_inputs_open(struct trace_inputs *inputs, const struct invocation *call,
				 struct of_error *err);
void trace_inputs_deinit(struct trace_inputs *inputs);

/* For a report with no rows: a warning if the filters may be why, and otherwise a failure. */
enum of_status trace_inputs_explain_nothing(const struct trace_inputs *inputs,
					    struct of_error *err);

/* For a job: --debug-file and --root, with warnings and progress on standard error. */
const struct job_context *command_context(void);

#endif
