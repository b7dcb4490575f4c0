/* The words for what a check finds. */
#include "analysis/check/check.h"

#include "base/text.h"

#define RELINK "link through `orderfile link`"
#define REFRESH "record again and regenerate the order file"

const struct problem_description problem_descriptions[PROBLEM_KIND_COUNT] = {
	[PROBLEM_UNORDERED] = {"unordered",
			       CLASS_MISPLACED,
			       {"the linker ignored the order file, or the code was built without "
				"-ffunction-sections",
				"compile with -ffunction-sections and " RELINK
				"; --map tells the two causes apart"}},
	[PROBLEM_IGNORED] =
		{"ignored",
		 CLASS_MISPLACED,
		 {"free to move, but the linker ignored the entry or was not given it", RELINK
		  ", or give the linker its own spelling (--linker); drop any --sort-section"}},
	[PROBLEM_SHARED_SECTION] = {"shared_section", CLASS_MISPLACED, SHARED_SECTION_OBSTACLE},
	[PROBLEM_LARGE_MODEL] = {"large_model", CLASS_MISPLACED, LARGE_MODEL_OBSTACLE},
	[PROBLEM_GO] = {"go", CLASS_MISPLACED, GO_OBSTACLE},
	[PROBLEM_LEFT_BEHIND] =
		{"left_behind",
		 CLASS_MISPLACED,
		 {"outside the ordered region: built without -ffunction-sections, or "
		  "listed under the wrong section name",
		  "compile with -ffunction-sections and " RELINK
		  "; --map tells the two causes apart"}},
	[PROBLEM_RENAMED] = {"renamed",
			     CLASS_MISPLACED,
			     {"renamed in this build, and the linker knows only exact names",
			      RELINK ", or update the file with `orderfile patch`"}},
	[PROBLEM_OUT_OF_ORDER] =
		{"out_of_order",
		 CLASS_MISPLACED,
		 {"among the listed functions, but out of order: the linker ignored "
		  "this file, or had another version of it",
		  "compile with -ffunction-sections and " RELINK}},
	[PROBLEM_DRAGGED] = {"dragged",
			     CLASS_MISPLACED,
			     {"ahead of its place, as when lld moves a whole object that was built "
			      "without -ffunction-sections",
			      "compile with -ffunction-sections; --map names the object"}},
	[PROBLEM_GAP] =
		{"gap",
		 CLASS_MISPLACED,
		 {"not contiguous: unlisted code lies before it, from another order file or "
		  "from an object built without -ffunction-sections",
		  "compile with -ffunction-sections and " RELINK}},
	[PROBLEM_GONE] = {"gone",
			  CLASS_MISSING,
			  {"not in the binary: inlined, removed or renamed, or in another module",
			   REFRESH}},
	[PROBLEM_DISCARDED] =
		{"discarded",
		 CLASS_MISSING,
		 {"not in the binary: the linker discarded it as unused, or folded it", REFRESH}},
	[PROBLEM_AMBIGUOUS] = {"ambiguous",
			       CLASS_MISSING,
			       {"not in the binary, which has several functions that it might have "
				"become",
				"give --old-binary, or " REFRESH}},
	[PROBLEM_TOOLCHAIN] =
		{"toolchain",
		 CLASS_IMMOVABLE,
		 {"cannot move: start-up or library code that comes with the compiler, "
		  "built without -ffunction-sections",
		  "nothing to do"}},
	[PROBLEM_INITIALISER] = {"initialiser",
				 CLASS_IMMOVABLE,
				 {"cannot move alone: static initialisers share .text.startup",
				  "nothing to do; `orderfile link` moves them together"}},
	[PROBLEM_OTHER_SECTION] =
		{"other_section",
		 CLASS_IMMOVABLE,
		 {"cannot move: it belongs to another output section",
		  "to order it, remove its section attribute or the linker option "
		  "that splits .text"}},
	[PROBLEM_NAMESAKE] = {"namesake",
			      CLASS_IMMOVABLE,
			      {"left out, but another function of the same name is in place",
			       "if both run, compile both with -ffunction-sections and " RELINK}},
};

static const struct problem_description *commonest(const struct check_result *result,
						   enum problem_class class)
{
	const struct problem_description *best = NULL;
	for (size_t kind = 0, most = 0; kind < PROBLEM_KIND_COUNT; kind++) {
		if (problem_descriptions[kind].class != class ||
		    (best && result->kind_counts[kind] <= most))
			continue;
		best = &problem_descriptions[kind];
		most = result->kind_counts[kind];
	}
	return best;
}

const char *check_how_to_prove(const struct check_result *result)
{
	return result->guesses_names && !result->decay.old_binary_path
		       ? "add --old-binary with the build that the order was made for"
		       : "link with -Wl,-Map,FILE and add --map FILE";
}

enum of_status check_status_of_data(const struct check_result *result, struct of_error *err)
{
	const char *order = result->decay.order_path, *binary = result->decay.binary_path;
	TRY(data_check_missing(&result->data, order, binary, result->limits.max_missing, err));
	return data_check_misplaced(&result->data, order, binary, result->limits.max_misplaced,
				    err);
}

#define NAME_THE_PARTS                                                                             \
	"this linker can place the parts of a function only if their sections have names of "      \
	"their own, so compile with -funique-basic-block-section-names, and link through "         \
	"`orderfile link`"

static bool may_lack_part_names(const struct check_result *result)
{
	return result->split.list && block_list_has_parts(result->split.list) &&
	       !result->sections.linker->moves_by_symbol;
}

enum of_status check_status_of(const struct check_result *result, struct of_error *err)
{
	const struct decay *decay = &result->decay;
	const struct obstacle *miss = &commonest(result, CLASS_MISPLACED)->words;
	switch (result->verdict) {
	case CHECK_PASSED:
		break;
	case CHECK_NOT_SPLIT:
		return split_check_status(&result->split, decay->binary_path, err);
	case CHECK_NOTHING_MATCHES:
		if (!decay->names)
			return FAIL(err, OF_E_CHECK,
				    "%s: lists no function; make it with `orderfile generate`",
				    decay->order_path);
		return FAIL(
			err, OF_E_CHECK,
			"%s: nothing matches a function of %s that can be ordered; use the order "
			"file of this binary, or " REFRESH,
			decay->order_path, decay->binary_path);
	case CHECK_TOO_MUCH_MISSING:
		TRY(decay_check_bytes(decay, result->limits.max_missing_bytes, err));
		return FAIL(err, OF_E_CHECK,
			    "%s: %zu of %zu names (%.1f%%) are missing from %s, more than the %g%% "
			    "of --max-missing; " REFRESH,
			    decay->order_path, decay->missing_names, decay->names,
			    decay_percent_of_names(decay), decay->binary_path,
			    result->limits.max_missing);
	case CHECK_NOT_ORDERED:
		return FAIL(err, OF_E_CHECK,
			    "%s: does not follow %s: %zu of %zu functions are misplaced (%s); %s",
			    decay->binary_path, decay->order_path, result->misplaced,
			    result->listed, miss->cause,
			    may_lack_part_names(result) ? NAME_THE_PARTS : miss->way_out);
	case CHECK_DATA_FAILS:
		return check_status_of_data(result, err);
	case CHECK_UNPROVEN:
		return FAIL(
			err, OF_E_CHECK,
			"%s: seems to follow %s, but that is unproven, and --max-misplaced accepts "
			"no guess; to prove it, %s",
			decay->binary_path, decay->order_path, check_how_to_prove(result));
	}
	return OF_OK;
}
