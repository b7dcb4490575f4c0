#include "cli/checking.h"

#define NAMES_FOR_EACH_REASON 10

struct checking checking = {.limits = CHECK_DEFAULT_LIMITS};

const struct option_spec checking_options[] = {
	{"max-missing", 0, "PERCENT",
	 "fail if more of the names than this are not in the binary (default: 25)",
	 .percent = &checking.limits.max_missing},
	{"max-misplaced", 0, "PERCENT",
	 "fail only if more of the functions than this are misplaced (default: a few may be left "
	 "outside the ordered region)",
	 .percent = &checking.limits.max_misplaced},
	{"old-binary", 0, "FILE", "the build that the order was made for, to repair names better",
	 .text = &checking.old_binary_path},
	{"all", 0, NULL, "name every problem, not the first ten for each reason",
	 .flag = &checking.lists_all},
	{0},
};

size_t checking_most_names(void)
{
	return checking.lists_all ? SIZE_MAX : NAMES_FOR_EACH_REASON;
}
