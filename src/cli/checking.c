#include "cli/checking.h"

#include "base/path.h"

#define NAMES_FOR_EACH_REASON 10

struct checking checking = {.limits = CHECK_DEFAULT_LIMITS};

const struct option_spec check_limit_options[] = {
	{"max-missing", 0, "PERCENT",
	 "fail if more of the names than this are not in the binary (default: 25)",
	 .percent = &checking.limits.max_missing},
	{"max-misplaced", 0, "PERCENT",
	 "fail only if more of the functions than this are misplaced (default: a few may be left "
	 "outside the ordered region)",
	 .percent = &checking.limits.max_misplaced},
	{0},
};

const struct option_spec checking_options[] = {
	{"old-binary", 0, "FILE", "the build that the order was made for, to repair names better",
	 .text = &checking.old_binary_path, .file = INPUT_FILE},
	{"blocks", 0, "FILE",
	 "the block list that the functions are to be split by; with --order-dir, a directory of "
	 "them",
	 .text = &checking.blocks, .file = INPUT_FILE},
	{"all", 0, NULL, "name every problem, not the first ten for each reason",
	 .flag = &checking.lists_all},
	{0},
};

static double max_missing_bytes = -1;

const struct option_spec missing_bytes_options[] = {
	{"max-missing-bytes", 0, "PERCENT",
	 "fail if more of the listed code than this is missing, by the sizes in --old-binary",
	 .percent = &max_missing_bytes},
	{0},
};

enum of_status take_missing_bytes_limit(const char *old_binary_path, double *limit,
					struct of_error *err)
{
	if (max_missing_bytes < 0)
		return OF_OK;
	if (!old_binary_path)
		return FAIL(err, OF_E_USAGE,
			    "--max-missing-bytes needs the sizes of the missing functions; add "
			    "--old-binary with the build that the order was made for");
	*limit = max_missing_bytes;
	return OF_OK;
}

enum of_status require_order_and_binary(const char *command, const struct invocation *call,
					struct of_error *err)
{
	if (path_is_directory(call->operands[0]))
		return FAIL(
			err, OF_E_USAGE,
			"%s: a directory, not an order file; for a whole build, use `orderfile %s "
			"--order-dir DIR PATH...`",
			call->operands[0], command);
	if (call->operand_count != 2)
		return FAIL(err, OF_E_USAGE,
			    "too %s operands; usage: orderfile %s [OPTION]... " ORDER_OPERANDS,
			    call->operand_count < 2 ? "few" : "many", command);
	return OF_OK;
}

size_t checking_most_names(void)
{
	return checking.lists_all ? SIZE_MAX : NAMES_FOR_EACH_REASON;
}
