/* Whether a binary follows an order, judged by address. doc/reference/linkers.md has the rules. */
#ifndef ANALYSIS_CHECK_CHECK_H
#define ANALYSIS_CHECK_CHECK_H

#include "analysis/check/data.h"
#include "analysis/check/split.h"
#include "analysis/decay.h"
#include "sections/sections.h"

#define CHECK_DEFAULT_MAX_MISSING 25.0
/* For max_misplaced: a few may be, if the rest shows that the linker took the order. */
#define CHECK_FEW_MISPLACED (-1.0)

enum problem_class {
	CLASS_MISPLACED,
	CLASS_MISSING,
	CLASS_IMMOVABLE, /* never fails a check */
};

enum problem_kind {
	PROBLEM_UNORDERED,
	PROBLEM_IGNORED,
	PROBLEM_SHARED_SECTION,
	PROBLEM_LARGE_MODEL,
	PROBLEM_GO,
	PROBLEM_LEFT_BEHIND,
	PROBLEM_RENAMED,
	PROBLEM_OUT_OF_ORDER,
	PROBLEM_DRAGGED,
	PROBLEM_GAP,
	PROBLEM_GONE,
	PROBLEM_DISCARDED,
	PROBLEM_AMBIGUOUS,
	PROBLEM_TOOLCHAIN,
	PROBLEM_INITIALISER,
	PROBLEM_OTHER_SECTION,
	PROBLEM_NAMESAKE,
	PROBLEM_KIND_COUNT,
};

struct problem_description {
	const char *key; /* for programs */
	enum problem_class class;
	struct obstacle words;
};

/* By kind. */
extern const struct problem_description problem_descriptions[PROBLEM_KIND_COUNT];

struct check_problem {
	const char *name; /* as the order file has it */
	uint64_t line;
	enum problem_kind kind;
	const struct function *function; /* NULL if it is missing */
	const struct map_row *origin;	 /* its input section; NULL if no evidence tells */
	bool is_guess;			 /* its kind is */
};

enum check_verdict {
	CHECK_PASSED,
	CHECK_NOTHING_MATCHES,
	CHECK_TOO_MUCH_MISSING,
	CHECK_NOT_ORDERED,
	CHECK_UNPROVEN,	  /* only a guess would pass it, and max_misplaced allows none */
	CHECK_DATA_FAILS, /* and the functions pass */
	CHECK_NOT_SPLIT,
};

struct check_limits {
	double max_missing;   /* percent of the names */
	double max_misplaced; /* percent of the functions that can move, or CHECK_FEW_MISPLACED */
	double max_missing_bytes; /* percent of the listed bytes of the old binary */
};

#define CHECK_DEFAULT_LIMITS                                                                       \
	{                                                                                          \
		CHECK_DEFAULT_MAX_MISSING, CHECK_FEW_MISPLACED, DECAY_NO_LIMIT                     \
	}

/* It borrows from the order, the binary and the map. */
struct check_result {
	enum check_verdict verdict;
	bool is_unproven;   /* the verdict rests on a guess */
	bool guesses_names; /* one of the guesses is which function a drifted name means */
	struct check_limits limits;
	struct decay decay; /* with the paths, and the count of names */
	size_t listed;	    /* functions: the sum of the next four */
	size_t placed, misplaced, immovable, missing;
	size_t repaired;	 /* names that were found under another */
	uint64_t start, end;	 /* of the ordered region */
	uint64_t unlisted_bytes; /* of other code inside it */
	size_t kind_counts[PROBLEM_KIND_COUNT];
	ARRAY(struct check_problem) problems; /* in the order of the file */
	struct sections sections;
	struct data_check data;
	struct split_check split;
};

struct check_options {
	struct check_limits limits;
	const struct link_map *map; /* or NULL */
	/* Set it if the map is of an earlier link of the same objects, which gave this binary. */
	const struct binary *map_binary;
	const struct link_objects *objects; /* of the link, for want of a map; or NULL */
	const struct binary *old_binary;    /* the build that the order was made for, or NULL */
	const struct block_list *blocks;    /* or NULL */
};

/* Fills in a zeroed @result. A check that fails is no error. */
enum of_status check_order(const struct resolved_order *resolved,
			   const struct check_options *options, struct check_result *result,
			   struct of_error *err);
void check_result_deinit(struct check_result *result);

/* What would replace the guesses behind an unproven verdict. */
const char *check_how_to_prove(const struct check_result *result);

/* As the next, for the data alone. @err may be NULL. */
enum of_status check_status_of_data(const struct check_result *result, struct of_error *err);
/* OF_OK if the check passed; otherwise OF_E_CHECK, with the main cause and the way out. */
enum of_status check_status_of(const struct check_result *result, struct of_error *err);

#endif
