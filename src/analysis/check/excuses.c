/* Which listed functions no linker could have moved, and so are not judged. */
#include "analysis/check/checker.h"
#include "analysis/check/runtime.h"
#include "base/text.h"

/* It keeps a search short. */
#define MOST_NAMESAKES 100

/* A majority vote: one pass finds the only candidate, and another counts its votes. */
const struct section *checker_find_main_section(const struct checker *checker)
{
	const index_array *listed = &checker->resolved->functions;
	const struct section *leader = NULL;
	size_t lead = 0, votes = 0;
	ARRAY_EACH (index, *listed) {
		if (!lead)
			leader = binary_section_of(checker->binary, function_at(checker, *index));
		lead = !lead || section_holds(leader, function_at(checker, *index)) ? lead + 1
										    : lead - 1;
	}
	ARRAY_EACH (index, *listed)
		votes += section_holds(leader, function_at(checker, *index));
	return 2 * votes > listed->count ? leader : NULL;
}

static bool is_in_other_section(const struct checker *checker, const struct function *function)
{
	if (!checker->main_section || section_holds(checker->main_section, function))
		return false;
	const struct section *section = binary_section_of(checker->binary, function);
	return section && !text_equals(section->name, ".text") &&
	       !text_equals(section->name, ".text.ordered");
}

struct origin checker_find_origin(const struct checker *checker, const struct function *function)
{
	const struct link_map *map = checker->options.map;
	const struct binary *earlier = checker->options.map_binary;
	if (!map || !earlier)
		return map ? origin_of(map, checker->binary, function) : (struct origin){0};
	const struct function *twin = NULL;
	const struct name_use *use = binary_find_name(earlier, function->name);
	for (int tried = 0; use && tried < MOST_NAMESAKES;
	     tried++, use = binary_next_use(earlier, use)) {
		twin = &earlier->functions.items[use->function];
		if (twin->size == function->size && text_equals(twin->file, function->file))
			break;
	}
	return twin ? origin_of(map, earlier, twin) : (struct origin){0};
}

static bool is_excused_constructor(const struct checker *checker, const struct function *function)
{
	return checker->grouped_constructors &&
	       checker->grouped_constructors[function - checker->binary->functions.items] &&
	       (!checker->options.map ||
		checker_find_origin(checker, function).mobility == MOBILITY_INITIALISER);
}

enum problem_kind checker_find_excuse(const struct checker *checker,
				      const struct function *function)
{
	enum runtime_part part = runtime_part_of(function);
	if (part != RUNTIME_NONE)
		return part == RUNTIME_INITIALISER ? PROBLEM_INITIALISER : PROBLEM_TOOLCHAIN;
	if (is_excused_constructor(checker, function))
		return PROBLEM_INITIALISER;
	if (function->kind == CODE_STUB || (function->address >= checker->libraries_address &&
					    !is_program_among_libraries(checker->binary, function)))
		return PROBLEM_TOOLCHAIN;
	if (checker->libraries_have_moved && !checker->options.map &&
	    is_moved_library_code(checker->binary, function))
		return PROBLEM_TOOLCHAIN;
	if (is_in_other_section(checker, function))
		return PROBLEM_OTHER_SECTION;
	struct origin origin = checker_find_origin(checker, function);
	if (origin.mobility == MOBILITY_PINNED)
		return PROBLEM_OTHER_SECTION;
	if (origin.section && origin.mobility != MOBILITY_FREE &&
	    object_is_from_toolchain(origin.section->object))
		return PROBLEM_TOOLCHAIN;
	return NO_PROBLEM;
}

void checker_assign_roles(struct checker *checker)
{
	ARRAY_EACH (index, checker->resolved->functions) {
		bool judged =
			checker_find_excuse(checker, function_at(checker, *index)) == NO_PROBLEM;
		checker->lineup.slots[*index].role = judged ? ROLE_JUDGED : ROLE_EXCUSED;
		checker->judged += judged;
	}
	for (size_t i = 0; checker->libraries_have_moved && i < checker->binary->functions.count;
	     i++)
		if (checker->lineup.slots[i].role == ROLE_FOREIGN &&
		    checker_find_excuse(checker, function_at(checker, i)) == PROBLEM_TOOLCHAIN)
			checker->lineup.slots[i].role = ROLE_COMPANION;
	for (size_t i = 0; checker->grouped_constructors && i < checker->binary->functions.count;
	     i++)
		if (checker->lineup.slots[i].role == ROLE_FOREIGN &&
		    is_excused_constructor(checker, function_at(checker, i)))
			checker->lineup.slots[i].role = ROLE_COMPANION;
}
