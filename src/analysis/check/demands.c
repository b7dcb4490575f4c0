#include "analysis/check/demands.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/text.h"
#include "names/section_prefix.h"
#include "names/symbol.h"

/* Entries that are missing or excused can lie between a function and its neighbours in the list. */
#define NEIGHBOURING_RANKS 4

static const struct function *function_at(const struct demands *demands, uint32_t index)
{
	return &demands->sections->binary->functions.items[index];
}

/* A majority vote: one pass finds the only candidate, and another counts its votes. */
static const struct section *find_main_output(const struct demands *demands)
{
	const index_array *listed = &demands->resolved->functions;
	const struct section *leader = NULL;
	size_t lead = 0, votes = 0;
	ARRAY_EACH (index, *listed) {
		const struct function *function = function_at(demands, *index);
		if (!lead)
			leader = binary_section_of(demands->sections->binary, function);
		lead = !lead || section_holds(leader, function) ? lead + 1 : lead - 1;
	}
	ARRAY_EACH (index, *listed)
		votes += section_holds(leader, function_at(demands, *index));
	return 2 * votes > listed->count ? leader : NULL;
}

static bool is_in_other_output(const struct demands *demands, const struct function *function)
{
	if (!demands->output || section_holds(demands->output, function))
		return false;
	const struct section *output = binary_section_of(demands->sections->binary, function);
	return output && !text_equals(output->name, ".text") &&
	       !text_equals(output->name, ".text.ordered");
}

static struct excuse find_any_excuse(const struct demands *demands, uint32_t index)
{
	const struct sections *sections = demands->sections;
	const struct input_section *section = section_of(sections, index);
	const struct function *function = function_at(demands, index);
	bool is_guess = !section->is_known;
	if (section->kind == SECTION_GO || section->kind == SECTION_LARGE_MODEL)
		return (struct excuse){.kind = NO_EXCUSE};
	if (index == sections->entry_point)
		return (struct excuse){PROBLEM_TOOLCHAIN,
				       .is_guess = is_guess && !sections->binary->elf};
	bool is_toolchain = section->kind == SECTION_STUBS ||
			    (section->is_toolchain && section->kind != SECTION_OWN);
	if (is_toolchain && !is_guess)
		return (struct excuse){.kind = PROBLEM_TOOLCHAIN};
	if (section->kind == SECTION_PINNED || is_in_other_output(demands, function))
		return (struct excuse){.kind = PROBLEM_OTHER_SECTION};
	if (is_toolchain)
		return (struct excuse){PROBLEM_TOOLCHAIN, .is_guess = true};
	if (section->kind != SECTION_INITIALISERS)
		return (struct excuse){.kind = NO_EXCUSE};
	/*
	 * No flag gives the initialisers that clang makes a section each. A constructor that the
	 * user wrote could have had one, so it must at least have come along into the region.
	 */
	bool is_the_users = !name_parse(function->name).initialiser;
	return (struct excuse){PROBLEM_INITIALISER, is_guess, .only_in_region = is_the_users};
}

static struct excuse if_trusted(const struct demands *demands, struct excuse excuse)
{
	return excuse.is_guess && !demands->trusts_guesses ? (struct excuse){.kind = NO_EXCUSE}
							   : excuse;
}

struct excuse demands_find_excuse(const struct demands *demands, uint32_t function)
{
	return if_trusted(demands, find_any_excuse(demands, function));
}

bool demands_break_order_elsewhere(const struct demands *demands, const struct place *places,
				   uint32_t function)
{
	const struct sections *sections = demands->sections;
	const struct section *output =
		binary_section_of(sections->binary, function_at(demands, function));
	const char *group = output ? text_after(output->name, ".text.") : NULL;
	if (!group || !section_prefix_is_all(group) ||
	    section_of(sections, function)->kind != SECTION_OWN)
		return false;
	uint32_t before = function;
	while (before-- && section_holds(output, function_at(demands, before)))
		if (place_is_listed(&places[before]))
			return section_of(sections, before)->kind == SECTION_OWN &&
			       places[before].earliest > places[function].latest;
	return false;
}

struct excuse demands_excuse_namesake(const struct demands *demands,
				      const struct resolved_entry *entry, uint32_t function,
				      uint32_t placed)
{
	const struct sections *sections = demands->sections;
	const struct excuse none = {.kind = NO_EXCUSE}, known = {.kind = PROBLEM_NAMESAKE},
			    guess = {PROBLEM_NAMESAKE, .is_guess = true};
	if (function_at(demands, function)->is_block || function_at(demands, placed)->is_block)
		return none;
	/* The link may have known which of them a drifted name means. A wildcard means them all. */
	if (sections->first_namesake[function] != sections->first_namesake[placed])
		return entry->outcome == MATCH_EXACT ? none : if_trusted(demands, guess);
	const struct input_section *left = section_of(sections, function);
	const struct map_row *moved = section_of(sections, placed)->origin;
	if (!left->is_known)
		return if_trusted(demands, guess);
	if (!sections_can_move(sections, function, sections->linker->moves_by_symbol))
		return known;
	/* A list of sections can ask for `.text.hot.f` and not for `.text.f`. */
	bool can_be_told_apart = !sections->linker->moves_by_symbol && left->origin && moved &&
				 !text_equals(left->origin->name, moved->name);
	return can_be_told_apart ? known : none;
}

/* Says that the entry of @rank may have moved this function, listed or not. */
static void allow_rank(struct place *place, uint32_t rank)
{
	if (place->demand == MUST_STAY_OUT)
		place->demand = MAY_COME_ALONG;
	place->earliest = MIN(place->earliest, rank);
	place->latest = MAX(place->latest, rank);
}

/* A name moves every function that has it, whether or not the entry meant them all. */
static void allow_namesakes(const struct binary *binary, struct place *places, const char *name,
			    uint32_t rank)
{
	for (const struct name_use *use = binary_find_name(binary, name); use;
	     use = binary_next_use(binary, use))
		allow_rank(&places[use->function], rank);
}

/* An entry that only repeats a function under another name shares the rank of the one before. */
static void rank_entries(const struct demands *demands, struct place *places, uint32_t *ranks)
{
	const struct resolved_order *resolved = demands->resolved;
	uint32_t rank = 0;
	ARRAY_EACH (entry, resolved->entries) {
		rank += entry->count > 0;
		ranks[entry - resolved->entries.items] = rank;
		for (uint32_t i = entry->first; i < entry->first + entry->count; i++) {
			uint32_t function = resolved->functions.items[i];
			bool is_excused = demands_find_excuse(demands, function).kind != NO_EXCUSE;
			places[function] = (struct place){rank, rank, rank,
							  .demand = is_excused ? MAY_BE_OUT_OF_PLACE
									       : MUST_BE_IN_PLACE};
		}
		if (!entry->count)
			allow_namesakes(resolved->binary, places, entry->name, rank);
	}
}

/* All that ran in a library may be its initialisers, and then they are the region. */
static void demand_lone_initialisers(const struct demands *demands, struct place *places)
{
	const index_array *listed = &demands->resolved->functions;
	ARRAY_EACH (index, *listed)
		if (places[*index].demand == MUST_BE_IN_PLACE)
			return;
	ARRAY_EACH (index, *listed)
		if (demands_find_excuse(demands, *index).kind == PROBLEM_INITIALISER)
			places[*index].demand = MUST_BE_IN_PLACE;
}

/*
 * An entry that means several functions takes them all, but a later one may have placed some: gold
 * obeys the last mention of a name, and a link that had the old binary could tell instances apart.
 * @ranks is by entry.
 */
static enum of_status allow_later_entries(const struct demands *demands, struct place *places,
					  const uint32_t *ranks, struct of_error *err)
{
	const struct resolved_order *resolved = demands->resolved;
	const struct resolved_entry *entries = resolved->entries.items;
	AUTO_FREE uint32_t *last_ranks = NULL; /* of ambiguous entries, by their first function */
	TRY(ALLOCATE(last_ranks, resolved->binary->functions.count, err));
	for (size_t i = resolved->entries.count; i-- > 0;) {
		const struct resolved_entry *entry = &entries[i];
		if (entry->matches < 2)
			continue;
		uint32_t latest = ranks[i];
		if (entry->outcome == MATCH_AMBIGUOUS)
			latest = last_ranks[entry->function] =
				MAX(latest, last_ranks[entry->function]);
		if (demands->sections->linker->takes_last_mention) {
			size_t after = FIRST_WHERE(k, resolved->entries.count,
						   entries[k].line > entry->last_line);
			latest = MAX(latest, ranks[after ? after - 1 : i]);
		}
		for (uint32_t k = entry->first; k < entry->first + entry->count; k++)
			allow_rank(&places[resolved->functions.items[k]], latest);
	}
	return OF_OK;
}

static enum of_status allow_namesakes_of_aliases(const struct demands *demands,
						 struct place *places, struct of_error *err)
{
	SCOPED(id_table) struct id_table seen = {.borrows_keys = true};
	ARRAY_EACH (index, demands->resolved->functions) {
		const struct function *function = function_at(demands, *index);
		for (uint32_t i = 0; function->alias_count > 1 && i < function->alias_count; i++) {
			const char *name = function->aliases[i];
			uint32_t before = seen.count, id;
			TRY(id_table_add_text(&seen, name, &id, err));
			if (id == before)
				allow_namesakes(demands->sections->binary, places, name,
						places[*index].rank);
		}
	}
	return OF_OK;
}

/* Functions that move as one may do so at the entry of any. */
static void allow_together(struct place *places, uint32_t first, uint32_t end)
{
	uint32_t earliest = UINT32_MAX, latest = 0;
	for (const struct place *place = &places[first]; place < &places[end]; place++) {
		if (!place_is_listed(place))
			continue;
		earliest = MIN(earliest, place->rank);
		latest = MAX(latest, place->rank);
	}
	for (uint32_t i = first; earliest <= latest && i < end; i++) {
		allow_rank(&places[i], earliest);
		allow_rank(&places[i], latest);
	}
}

static void allow_unlisted(struct place *places, uint32_t first, uint32_t end)
{
	for (uint32_t i = first; i < end; i++)
		if (places[i].demand == MUST_STAY_OUT)
			places[i].demand = MAY_COME_ALONG;
}

static bool is_thunk_of(const struct function *thunk, const struct function *function)
{
	const char *target = name_parse(thunk->name).thunk_target;
	for (uint32_t i = 0; target && i < function->alias_count; i++)
		if (text_equals(text_after(function->aliases[i], "_Z"), target))
			return true;
	return false;
}

/* gcc keeps the thunks of an inline function in its section, right behind it. */
static void allow_thunks(const struct demands *demands, struct place *places, uint32_t index)
{
	const uint32_t most_thunks = 16;
	uint32_t first = index;
	while (first && index - first < most_thunks &&
	       name_parse(function_at(demands, first)->name).thunk_target)
		first--;
	uint32_t end = first + 1;
	while (end < demands->sections->binary->functions.count && end - first <= most_thunks &&
	       is_thunk_of(function_at(demands, end), function_at(demands, first)))
		end++;
	allow_together(places, first, end);
}

static bool are_one_family(const struct function *a, const struct function *b)
{
	size_t length = name_parse_in(a->name, a->file).family_length;
	return strncmp(a->name, b->name, length) == 0 &&
	       name_parse_in(b->name, b->file).family_length == length;
}

/* `patch` puts a function's clones beside it. */
static void allow_clones(const struct demands *demands, struct place *places, uint32_t index,
			 int step)
{
	for (uint32_t i = index + step;
	     i < demands->sections->binary->functions.count && places[i].demand == MUST_STAY_OUT &&
	     are_one_family(function_at(demands, index), function_at(demands, i));
	     i += step)
		places[i].demand = MAY_COME_ALONG;
}

/* Whether the linker, to move another function of this name, had to move this one's section too. */
static bool is_moved_for_namesake(const struct demands *demands, const struct place *places,
				  uint32_t index)
{
	const struct sections *sections = demands->sections;
	if (!sections->linker->moves_by_symbol || !place_is_listed(&places[index]))
		return false;
	const int most_tries = 100;
	uint32_t other = sections->first_namesake[index];
	for (int tried = 0; other != NO_INDEX && tried < most_tries;
	     tried++, other = sections->next_namesake[other])
		if (other != index && sections_can_move(sections, other, true))
			return true;
	return false;
}

/* Its section ends at the statics of another source file, or at its neighbours in the list. */
static void guess_section_of_namesake(const struct demands *demands, struct place *places,
				      uint32_t index, int step)
{
	const char *file = function_at(demands, index)->file;
	for (uint32_t i = index + step; i < demands->sections->binary->functions.count; i += step) {
		const char *other_file = function_at(demands, i)->file;
		uint32_t ranks_away = (places[i].rank - places[index].rank) * step;
		file = file ? file : other_file;
		if ((other_file && other_file != file) ||
		    section_of(demands->sections, i)->is_known || places[i].may_share_section ||
		    (place_is_listed(&places[i]) && ranks_away <= NEIGHBOURING_RANKS))
			return;
		places[i].may_share_section = true;
		allow_unlisted(places, i, i + 1);
	}
}

static void allow_rest_of_section(const struct demands *demands, struct place *places,
				  const struct input_section *section)
{
	const struct sections *sections = demands->sections;
	uint32_t first = section->first, end = first + section->count;
	bool is_trusted = section->is_known || demands->trusts_guesses;
	if (section->kind == SECTION_INITIALISERS) {
		/* Listing one brings them all, and constructors run in any case. */
		if (is_trusted || sections->is_constructor[first])
			allow_unlisted(places, first, end);
	} else if (section->is_toolchain && is_trusted) {
		if (sections->entry_point - first < section->count ||
		    (!section->is_known && sections->linker->moves_by_symbol))
			allow_unlisted(places, first, end);
		allow_together(places, first, end);
	} else if (section->is_known && section->kind == SECTION_OWN && section->count > 1) {
		allow_together(places, first, end);
	} else if (section->is_known && section->kind == SECTION_SHARED) {
		uint32_t i = first;
		while (i < end && !is_moved_for_namesake(demands, places, i))
			i++;
		if (i < end)
			allow_unlisted(places, first, end);
	}
}

enum of_status demands_assign(struct demands *demands, struct place *places, struct of_error *err)
{
	const struct sections *sections = demands->sections;
	demands->output = find_main_output(demands);
	AUTO_FREE uint32_t *ranks = NULL;
	TRY(ALLOCATE(ranks, demands->resolved->entries.count, err));
	rank_entries(demands, places, ranks);
	demand_lone_initialisers(demands, places);
	TRY(allow_later_entries(demands, places, ranks, err));
	ARRAY_EACH (index, demands->resolved->functions) {
		allow_thunks(demands, places, *index);
		bool may_bring_more = demands->trusts_guesses &&
				      !section_of(sections, *index)->is_known &&
				      is_moved_for_namesake(demands, places, *index);
		for (int step = -1; step <= 1; step += 2) {
			allow_clones(demands, places, *index, step);
			if (may_bring_more)
				guess_section_of_namesake(demands, places, *index, step);
		}
	}
	for (size_t i = 0; i < sections->code_count; i++)
		allow_rest_of_section(demands, places, &sections->list.items[i]);
	if (sections->entry_point != NO_INDEX)
		allow_unlisted(places, sections->entry_point, sections->entry_point + 1);
	return allow_namesakes_of_aliases(demands, places, err);
}
