/* The options that `check` and `link` share. */
#ifndef CLI_CHECKING_H
#define CLI_CHECKING_H

#include "analysis/check/check.h"
#include "cli/options.h"

struct checking {
	struct check_limits limits;
	const char *old_binary_path;
	bool lists_all;
};

extern struct checking checking;
extern const struct option_spec checking_options[];

/* How many names the text report shows for each reason. */
size_t checking_most_names(void);

#endif
