/* The options that `check` and `link` share, and one that `patch` has too. */
#ifndef CLI_CHECKING_H
#define CLI_CHECKING_H

#include "analysis/check/check.h"
#include "cli/command.h"

struct checking {
	struct check_limits limits;
	const char *old_binary_path;
	const char *blocks; /* a list, or a directory of them */
	bool lists_all;
};

extern struct checking checking;
extern const struct option_spec check_limit_options[]; /* `report` has these too */
extern const struct option_spec checking_options[];
extern const struct option_spec missing_bytes_options[];

/* Sets *@limit if --max-missing-bytes was given, which is a usage error with no old binary. */
enum of_status take_missing_bytes_limit(const char *old_binary_path, double *limit,
					struct of_error *err);

#define ORDER_OPERANDS "ORDER BINARY | --order-dir DIR PATH..."

/* Checks those operands for a @command that was given no --order-dir. */
enum of_status require_order_and_binary(const char *command, const struct invocation *call,
					struct of_error *err);

/* How many names the text report shows for each reason. */
size_t checking_most_names(void);

#endif
