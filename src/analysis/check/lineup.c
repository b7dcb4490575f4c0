#include "analysis/check/lineup.h"

#include "analysis/check/runtime.h"

/* Less than this between two functions is taken for padding. */
#define HOLE_BYTES 4096

struct span {
	uint32_t first, end;
};

static bool is_foreign(const struct lineup *lineup, uint32_t index)
{
	if (lineup->slots[index].role != ROLE_FOREIGN)
		return false;
	const struct function *function = &lineup->binary->functions.items[index];
	if (function->kind == CODE_STUB || lineup->binary->enclosing[index] != NO_INDEX)
		return false;
	if (function->kind == CODE_FRAGMENT)
		return lineup->slots[function->parent].role < ROLE_JUDGED;
	return !comes_unlisted(function);
}

/* The bytes of code without symbols before the function: more room than its alignment explains. */
static uint64_t hole_before(const struct lineup *lineup, uint32_t index)
{
	const struct function *function = &lineup->binary->functions.items[index];
	if (index == 0 || lineup->binary->enclosing[index - 1] != NO_INDEX)
		return 0;
	uint64_t end = function[-1].address + function[-1].size;
	uint64_t room = function->address > end ? function->address - end : 0;
	return room >= HOLE_BYTES && room >= (function->address & -function->address) ? room : 0;
}

/*
 * The span in which judged functions outnumber foreign ones by most. If it must be @unbroken, it
 * has no foreign one at all.
 */
static struct span densest_span(const struct lineup *lineup, struct span within, bool unbroken)
{
	struct span best = {within.first, within.first};
	uint32_t best_score = 0, score = 0, first = within.first;
	for (uint32_t i = within.first; i < within.end; i++) {
		if (score && (is_foreign(lineup, i) || hole_before(lineup, i)))
			score = unbroken ? 0 : score - 1;
		if (lineup->slots[i].role != ROLE_JUDGED)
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

static bool has_several_places(const struct slot *slot)
{
	return slot->earliest != slot->latest;
}

/* Marks a longest sequence of rising ranks, so that one function moved far is one miss. */
static enum of_status mark_longest_sequence(struct lineup *lineup, struct span region,
					    struct of_error *err)
{
	struct slot *slots = lineup->slots;
	AUTO_FREE uint32_t *tails = NULL; /* by length: the end of the best sequence so far */
	AUTO_FREE uint32_t *previous = NULL;
	TRY(ALLOCATE(tails, region.end - region.first, err));
	TRY(ALLOCATE(previous, region.end - region.first, err));
	uint32_t length = 0;
	for (uint32_t i = region.first; i < region.end; i++) {
		if (slots[i].role != ROLE_JUDGED || has_several_places(&slots[i]))
			continue;
		uint32_t shorter = FIRST_WHERE(k, length, slots[tails[k]].rank > slots[i].rank);
		previous[i - region.first] = shorter ? tails[shorter - 1] : NO_INDEX;
		tails[shorter] = i;
		length += shorter == length;
	}
	for (uint32_t i = length ? tails[length - 1] : NO_INDEX; i != NO_INDEX;
	     i = previous[i - region.first])
		slots[i].standing = STANDING_IN_PLACE;
	return OF_OK;
}

static bool is_in_sequence(const struct slot *slot)
{
	return slot->standing == STANDING_IN_PLACE || slot->standing == STANDING_AFTER_GAP;
}

/* Adds to the sequence each function of @role that fits between its neighbours there. */
static void fit_into_sequence(struct lineup *lineup, struct span span, enum role role)
{
	struct slot *slots = lineup->slots;
	uint32_t last_rank = 0;
	for (uint32_t i = span.first, next = i; i < span.end; i++) {
		while (next < span.end && (next <= i || !is_in_sequence(&slots[next])))
			next++;
		struct slot *slot = &slots[i];
		if (slot->role == role && !is_in_sequence(slot) && slot->latest >= last_rank &&
		    (next == span.end || slot->earliest <= slots[next].rank)) {
			slot->standing = STANDING_IN_PLACE;
			slot->rank = slot->earliest > last_rank ? slot->earliest : last_rank;
		}
		if (is_in_sequence(slot))
			last_rank = slot->rank;
	}
}

static void mark_gaps_and_disorder(struct lineup *lineup, struct span region)
{
	struct span stretch = densest_span(lineup, region, true);
	uint32_t last_rank = 0;
	bool after_gap = false;
	for (uint32_t i = region.first; i < region.end; i++) {
		struct slot *slot = &lineup->slots[i];
		bool foreign = is_foreign(lineup, i);
		uint64_t hole = i > region.first ? hole_before(lineup, i) : 0;
		after_gap |= foreign || hole;
		lineup->foreign_bytes += hole;
		if (foreign)
			lineup->foreign_bytes += lineup->binary->functions.items[i].size;
		if (slot->role != ROLE_JUDGED)
			continue;
		if (slot->standing == STANDING_IN_PLACE) {
			slot->standing = after_gap ? STANDING_AFTER_GAP : STANDING_IN_PLACE;
			last_rank = slot->rank;
			after_gap = false;
		} else if (i >= stretch.first && i < stretch.end) {
			slot->standing = slot->rank < last_rank ? STANDING_LATE : STANDING_EARLY;
		}
	}
}

/* Whether the function at @index, just outside the region, could be a part of it. */
static bool adjoins(const struct lineup *lineup, uint32_t index, uint32_t later_of_the_two)
{
	return lineup->slots[index].role != ROLE_JUDGED && !is_foreign(lineup, index) &&
	       !hole_before(lineup, later_of_the_two);
}

/* An excused function that is where the order wants it is in place like any other. */
static void place_excused(struct lineup *lineup, struct span region)
{
	struct span wide = region;
	while (wide.first > 0 && adjoins(lineup, wide.first - 1, wide.first))
		wide.first--;
	while (wide.end < lineup->binary->functions.count && adjoins(lineup, wide.end, wide.end))
		wide.end++;

	fit_into_sequence(lineup, wide, ROLE_EXCUSED);
	for (uint32_t i = wide.first; i < wide.end; i++) {
		if (!is_in_sequence(&lineup->slots[i]))
			continue;
		lineup->first = i < lineup->first ? i : lineup->first;
		lineup->end = i >= lineup->end ? i + 1 : lineup->end;
	}
}

enum of_status lineup_judge(struct lineup *lineup, struct of_error *err)
{
	struct span region =
		densest_span(lineup, (struct span){0, lineup->binary->functions.count}, false);
	lineup->first = region.first;
	lineup->end = region.end;
	TRY(mark_longest_sequence(lineup, region, err));
	fit_into_sequence(lineup, region, ROLE_JUDGED);
	mark_gaps_and_disorder(lineup, region);
	place_excused(lineup, region);
	return OF_OK;
}

/* For the first function of a listed name, the last, if that is in the region; otherwise 0. */
static uint32_t last_namesake(const struct lineup *lineup, uint32_t index)
{
	const struct function *function = &lineup->binary->functions.items[index];
	if (lineup->slots[index].role != ROLE_JUDGED || !function->file)
		return 0;
	const struct name_use *use = binary_find_name(lineup->binary, function->name);
	if (!use || use->function != index)
		return 0;
	for (; use; use = binary_next_use(lineup->binary, use))
		index = use->function;
	return index < lineup->end ? index : 0;
}

void lineup_mark_between_namesakes(struct lineup *lineup)
{
	for (uint32_t i = lineup->first, last = 0; i < lineup->end; i++) {
		if (i >= last) {
			last = last_namesake(lineup, i);
			continue;
		}
		lineup->slots[i].is_between_namesakes = true;
		if (is_foreign(lineup, i))
			lineup->bytes_between_namesakes += lineup->binary->functions.items[i].size;
	}
}
