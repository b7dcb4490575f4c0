#include "analysis/check/region.h"

#include <elf.h>

struct span {
	uint32_t first, end;
};

bool region_is_stranger(const struct region *region, uint32_t function)
{
	const struct function *code = &region->binary->functions.items[function];
	return region->places[function].demand == MUST_STAY_OUT && code->kind != CODE_STUB &&
	       region->binary->enclosing[function] == NO_INDEX &&
	       !(code->kind == CODE_FRAGMENT && place_is_listed(&region->places[code->parent]));
}

/*
 * Less than this between two functions is taken for padding, or for the tables of branch stubs that
 * gold makes without a symbol. x86 needs no such stubs.
 */
static uint64_t smallest_hole(const struct binary *binary)
{
	return binary->machine == EM_X86_64 || binary->machine == EM_386 ? 256 : 4096;
}

/* The bytes of code without symbols before the function: more room than its alignment explains. */
static uint64_t hole_before(const struct region *region, uint32_t index)
{
	const struct function *function = &region->binary->functions.items[index];
	if (index == 0 || region->binary->enclosing[index - 1] != NO_INDEX)
		return 0;
	uint64_t end = function[-1].address + function[-1].size;
	uint64_t room = function->address > end ? function->address - end : 0;
	uint64_t largest_alignment = function->address & -function->address;
	return room >= smallest_hole(region->binary) && room >= largest_alignment ? room : 0;
}

/*
 * The span in which functions that must be in place outnumber strangers by most. If it must be
 * @unbroken, it has no stranger at all.
 */
static struct span densest_span(const struct region *region, struct span within, bool unbroken)
{
	struct span best = {within.first, within.first};
	uint32_t best_score = 0, score = 0, first = within.first;
	for (uint32_t i = within.first; i < within.end; i++) {
		if (score && (region_is_stranger(region, i) || hole_before(region, i)))
			score = unbroken ? 0 : score - 1;
		if (region->places[i].demand != MUST_BE_IN_PLACE)
			continue;
		if (score++ == 0)
			first = i;
		if (score > best_score) {
			best_score = score;
			best = (struct span){first, i + 1};
		}
	}
	return best;
}

static bool has_several_places(const struct place *place)
{
	return place->earliest != place->latest;
}

/* Marks a longest sequence of rising ranks, so that one function moved far is one miss. */
static enum of_status mark_longest_sequence(struct region *region, struct span span,
					    struct of_error *err)
{
	struct place *places = region->places;
	AUTO_FREE uint32_t *tails = NULL; /* by length: the end of the best sequence so far */
	AUTO_FREE uint32_t *previous = NULL;
	TRY(ALLOCATE(tails, span.end - span.first, err));
	TRY(ALLOCATE(previous, span.end - span.first, err));
	uint32_t length = 0;
	for (uint32_t i = span.first; i < span.end; i++) {
		if (places[i].demand != MUST_BE_IN_PLACE || has_several_places(&places[i]))
			continue;
		uint32_t shorter = FIRST_WHERE(k, length, places[tails[k]].rank > places[i].rank);
		previous[i - span.first] = shorter ? tails[shorter - 1] : NO_INDEX;
		tails[shorter] = i;
		length += shorter == length;
	}
	for (uint32_t i = length ? tails[length - 1] : NO_INDEX; i != NO_INDEX;
	     i = previous[i - span.first])
		places[i].position = POSITION_IN_PLACE;
	return OF_OK;
}

static bool is_in_sequence(const struct place *place)
{
	return place->position == POSITION_IN_PLACE || place->position == POSITION_AFTER_GAP;
}

/* Adds to the sequence each function of @demand that fits between its neighbours there. */
static void fit_into_sequence(struct region *region, struct span span, enum demand demand)
{
	struct place *places = region->places;
	uint32_t last_rank = 0;
	for (uint32_t i = span.first, next = i; i < span.end; i++) {
		while (next < span.end && (next <= i || !is_in_sequence(&places[next])))
			next++;
		struct place *place = &places[i];
		if (place->demand == demand && !is_in_sequence(place) &&
		    place->latest >= last_rank &&
		    (next == span.end || place->earliest <= places[next].rank)) {
			place->position = POSITION_IN_PLACE;
			place->rank = place->earliest > last_rank ? place->earliest : last_rank;
		}
		if (is_in_sequence(place))
			last_rank = place->rank;
	}
}

static void mark_gaps_and_disorder(struct region *region, struct span span)
{
	struct span stretch = densest_span(region, span, true);
	uint32_t last_rank = 0;
	bool after_gap = false;
	for (uint32_t i = span.first; i < span.end; i++) {
		struct place *place = &region->places[i];
		bool is_stranger = region_is_stranger(region, i);
		uint64_t hole = i > span.first ? hole_before(region, i) : 0;
		after_gap |= is_stranger || hole;
		region->gap_bytes += hole;
		if (is_stranger)
			region->gap_bytes += region->binary->functions.items[i].size;
		if (place->demand != MUST_BE_IN_PLACE)
			continue;
		if (place->position == POSITION_IN_PLACE) {
			place->position = after_gap ? POSITION_AFTER_GAP : POSITION_IN_PLACE;
			last_rank = place->rank;
			after_gap = false;
		} else if (i >= stretch.first && i < stretch.end) {
			place->position = place->rank < last_rank ? POSITION_LATE : POSITION_EARLY;
		}
	}
}

/* Whether the function at @index, just outside the region, could be a part of it. */
static bool adjoins(const struct region *region, uint32_t index, uint32_t later_of_the_two)
{
	return region->places[index].demand != MUST_BE_IN_PLACE &&
	       !region_is_stranger(region, index) && !hole_before(region, later_of_the_two);
}

/* An excused function that is where the order wants it is in place like any other. */
static void place_excused(struct region *region, struct span span)
{
	struct span wide = span;
	while (wide.first > 0 && adjoins(region, wide.first - 1, wide.first))
		wide.first--;
	while (wide.end < region->binary->functions.count && adjoins(region, wide.end, wide.end))
		wide.end++;

	region->wide_first = wide.first;
	region->wide_end = wide.end;
	fit_into_sequence(region, wide, MAY_BE_OUT_OF_PLACE);
	for (uint32_t i = wide.first; i < wide.end; i++) {
		if (!is_in_sequence(&region->places[i]))
			continue;
		region->first = i < region->first ? i : region->first;
		region->end = i >= region->end ? i + 1 : region->end;
	}
}

enum of_status region_find(struct region *region, struct of_error *err)
{
	struct span span =
		densest_span(region, (struct span){0, region->binary->functions.count}, false);
	region->first = span.first;
	region->end = span.end;
	TRY(mark_longest_sequence(region, span, err));
	fit_into_sequence(region, span, MUST_BE_IN_PLACE);
	mark_gaps_and_disorder(region, span);
	place_excused(region, span);
	return OF_OK;
}
