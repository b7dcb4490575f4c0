/* Where a command's data goes: -o, or standard output. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include "base/output.h"
#include "cli/command.h"
#include "report/report.h"

extern const struct option_spec output_options[];   /* -o */
extern const struct option_spec demangle_options[]; /* --no-demangle */

struct destination {
	struct report report; /* write to report.file */
	struct output *output;
};

/* Fills in a zeroed @destination. An interrupt from here on leaves no temporary file behind. */
enum of_status destination_open(struct destination *destination, struct of_error *err);
enum of_status destination_commit(struct destination *destination, struct of_error *err);
void destination_deinit(struct destination *destination);

/* What -o said, or NULL. */
const char *destination_path(void);

#endif
