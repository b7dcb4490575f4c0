/*
 * Balanced partitioning (Hoag, Lee, Mestre and Pupyrev, "Optimizing Function Layout for Mobile
 * Applications"): halve the functions again and again, each time so that every prefix of every run
 * lies on one side as far as it can. Here bytes count and not functions, the halves may be uneven,
 * the halving stops at the size of a page, and the pieces are then chained by similarity.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "order/algorithms/algorithm.h"
#include "order/algorithms/chain.h"

enum {
	STAGES = 8,	      /* the prefixes of a run that count: one eighth, two eighths, ... */
	WHOLE_RUN_WEIGHT = 8, /* the whole run counts as much again as all of those */
	SMOOTHING = 128,      /* bytes, so that an empty side repels only so much */
	LEAST_PERCENT = 30,   /* of a piece, for either side */
	MOST_ROUNDS = 6,
	PIECE_SIZE = 4096,
};

#define TIMING 0.5

enum side {
	LEFT,
	RIGHT
};

struct member {
	uint32_t item;
	/* Its entries in `item_stages`. */
	const uint32_t *stages, *stages_end;
	int64_t size;
	enum side side;
};

struct pull {
	float strength; /* to the right */
	uint32_t member;
};

struct partition {
	const struct training *training;
	uint32_t *item_stages;	/* for each run that calls an item: run * STAGES + stage */
	struct member *members; /* a piece is a span of these, by rising lateness */
	struct member *spare;
	ARRAY(struct index_span) pieces;

	/* Of the piece that is being halved: */
	struct pull *pulls;
	int64_t sizes[2];	   /* by side */
	int64_t (*stage_sizes)[2]; /* by stage and side: the members that are first called in it */
	float *stage_pulls;	   /* on each of those */
	bool *is_involved;	   /* by run: it calls a member */
	index_array involved;
};

static void partition_deinit(struct partition *partition)
{
	free(partition->item_stages);
	free(partition->members);
	free(partition->spare);
	free(partition->pieces.items);
	free(partition->pulls);
	free(partition->stage_sizes);
	free(partition->stage_pulls);
	free(partition->is_involved);
	free(partition->involved.items);
}

static enum of_status list_members(struct partition *partition, const uint32_t *by_lateness,
				   struct of_error *err)
{
	const struct training *training = partition->training;
	AUTO_FREE size_t *places = NULL; /* by item: a count at first, then a place to write at */
	TRY(ALLOCATE(places, training->items.count, err));
	size_t total = 0;
	ARRAY_EACH (run, training->runs) {
		total += run->items.count;
		ARRAY_EACH (item, run->items)
			places[*item]++;
	}
	TRY(ALLOCATE(partition->item_stages, total, err));
	const uint32_t *next = partition->item_stages;
	for (uint32_t rank = 0; rank < training->items.count; rank++) {
		uint32_t item = by_lateness[rank];
		struct member *member = &partition->members[rank];
		*member = (struct member){.item = item,
					  .stages = next,
					  .stages_end = next + places[item],
					  .size = training->items.items[item].size};
		places[item] = next - partition->item_stages;
		next = member->stages_end;
	}
	for (size_t run = 0; run < training->runs.count; run++) {
		const index_array *items = &training->runs.items[run].items;
		for (uint64_t step = 0; step < items->count; step++)
			partition->item_stages[places[items->items[step]]++] =
				run * STAGES + step * STAGES / items->count;
	}
	return OF_OK;
}

static void enter(struct partition *partition, struct member *member, enum side side)
{
	member->side = side;
	partition->sizes[side] += member->size;
	for (const uint32_t *stage = member->stages; stage < member->stages_end; stage++) {
		uint32_t run = *stage / STAGES;
		if (!partition->is_involved[run]) {
			partition->is_involved[run] = true;
			partition->involved.items[partition->involved.count++] = run;
			memset(partition->stage_sizes + run * STAGES, 0,
			       STAGES * sizeof *partition->stage_sizes);
		}
		partition->stage_sizes[*stage][side] += member->size;
	}
}

static void change_side(struct partition *partition, struct member *member)
{
	int64_t to_right = member->side == LEFT ? member->size : -member->size;
	member->side = !member->side;
	partition->sizes[LEFT] -= to_right;
	partition->sizes[RIGHT] += to_right;
	for (const uint32_t *stage = member->stages; stage < member->stages_end; stage++) {
		partition->stage_sizes[*stage][LEFT] -= to_right;
		partition->stage_sizes[*stage][RIGHT] += to_right;
	}
}

/*
 * A prefix pulls its members to the side on which it is denser, by the logarithm of the ratio. A
 * member that a run first calls in some stage is in that stage's prefix and in all longer ones.
 */
static void find_stage_pulls(struct partition *partition, uint32_t run)
{
	int64_t(*sizes)[2] = partition->stage_sizes + run * STAGES;
	float *pulls = partition->stage_pulls + run * STAGES;
	float left_room = partition->sizes[LEFT] + SMOOTHING;
	float right_room = partition->sizes[RIGHT] + SMOOTHING;
	float left = SMOOTHING, right = SMOOTHING, pull = 0;
	for (int stage = 0; stage < STAGES; stage++) {
		if (sizes[stage][LEFT] || sizes[stage][RIGHT]) {
			left += sizes[stage][LEFT];
			right += sizes[stage][RIGHT];
			pull = logf(right * left_room / (left * right_room));
		}
		pulls[stage] = pull;
	}
	float stake = partition->training->runs.items[run].stake, sum = WHOLE_RUN_WEIGHT * pull;
	for (int stage = STAGES; stage-- > 0;) {
		sum += pulls[stage];
		pulls[stage] = stake * sum;
	}
}

static float pull_on(const struct partition *partition, const struct member *member)
{
	/* Two sums, so that an addition need not wait for the one before. */
	float even = 0, odd = 0;
	const uint32_t *stage = member->stages;
	for (; stage + 1 < member->stages_end; stage += 2) {
		even += partition->stage_pulls[stage[0]];
		odd += partition->stage_pulls[stage[1]];
	}
	return even + odd + (stage < member->stages_end ? partition->stage_pulls[*stage] : 0);
}

static int by_strength(const void *left, const void *right)
{
	const struct pull *a = left, *b = right;
	return a->strength != b->strength ? COMPARE(a->strength, b->strength)
					  : COMPARE(a->member, b->member);
}

/* Gives the left side about @size bytes, of the members that are least pulled to the right. */
static void overrule_pulls(struct pull *pulls, const struct member *members, uint32_t count,
			   int64_t size)
{
	array_sort(pulls, count, sizeof *pulls, by_strength);
	for (uint32_t i = 0; i < count; i++) {
		int64_t own_size = members[pulls[i].member].size;
		pulls[i].strength = i == 0 || (i < count - 1 && own_size / 2 < size) ? -1 : 1;
		size -= own_size;
	}
}

/* Moves every member to where it is pulled. Returns whether any moved. */
static bool improve(struct partition *partition, struct member *members, uint32_t count)
{
	ARRAY_EACH (run, partition->involved)
		find_stage_pulls(partition, *run);
	struct pull *pulls = partition->pulls;
	int64_t size = partition->sizes[LEFT] + partition->sizes[RIGHT], left = 0;
	for (uint32_t i = 0; i < count; i++) {
		pulls[i] = (struct pull){pull_on(partition, &members[i]), i};
		left += pulls[i].strength > 0 ? 0 : members[i].size;
	}
	int64_t least = size / 100 * LEAST_PERCENT;
	if (left < least || left > size - least)
		overrule_pulls(pulls, members, count, left < least ? least : size - least);
	bool moved = false;
	for (const struct pull *pull = pulls; pull < pulls + count; pull++) {
		if (members[pull->member].side != (pull->strength > 0 ? RIGHT : LEFT)) {
			change_side(partition, &members[pull->member]);
			moved = true;
		}
	}
	return moved;
}

/* Moves the left side to the front, and returns its length. */
static uint32_t separate(struct partition *partition, struct member *members, uint32_t count)
{
	uint32_t left = 0, right = 0;
	for (uint32_t i = 0; i < count; i++)
		*(members[i].side == LEFT ? &members[left++] : &partition->spare[right++]) =
			members[i];
	memcpy(members + left, partition->spare, right * sizeof *members);
	return left;
}

/* Takes at least two members, and leaves some on each side. Returns how many are on the left. */
static uint32_t halve(struct partition *partition, struct member *members, uint32_t count,
		      int64_t size)
{
	partition->sizes[LEFT] = partition->sizes[RIGHT] = 0;
	for (uint32_t i = 0; i < count; i++) {
		bool fits = !partition->sizes[RIGHT] &&
			    2 * partition->sizes[LEFT] + members[i].size < size;
		enter(partition, &members[i], i == 0 || (fits && i < count - 1) ? LEFT : RIGHT);
	}
	for (int round = 0; round < MOST_ROUNDS; round++)
		if (!improve(partition, members, count))
			break;
	ARRAY_EACH (run, partition->involved)
		partition->is_involved[*run] = false;
	partition->involved.count = 0;
	return separate(partition, members, count);
}

static enum of_status divide(struct partition *partition, struct of_error *err)
{
	AUTO_FREE ARRAY(struct index_span) pending = {0};
	TRY(ARRAY_PUSH(pending, ((struct index_span){0, partition->training->items.count}), err));
	while (pending.count) {
		struct index_span piece = pending.items[--pending.count];
		struct member *members = partition->members + piece.first;
		int64_t size = 0;
		for (uint32_t i = 0; i < piece.count; i++)
			size += members[i].size;
		if (piece.count == 1 || size <= PIECE_SIZE) {
			TRY(ARRAY_PUSH(partition->pieces, piece, err));
			continue;
		}
		uint32_t cut = halve(partition, members, piece.count, size);
		struct index_span right = {piece.first + cut, piece.count - cut};
		TRY(ARRAY_PUSH(pending, right, err));
		TRY(ARRAY_PUSH(pending, ((struct index_span){piece.first, cut}), err));
	}
	return OF_OK;
}

static enum of_status arrange(const struct algorithm_input *input, uint32_t *sequence,
			      struct of_error *err)
{
	const struct training *training = input->training;
	size_t count = training->items.count, runs = training->runs.count;
	SCOPED(partition) struct partition partition = {.training = training};
	TRY(ALLOCATE(partition.members, count, err));
	TRY(ALLOCATE(partition.spare, count, err));
	TRY(ALLOCATE(partition.pulls, count, err));
	TRY(ALLOCATE(partition.stage_sizes, runs * STAGES, err));
	TRY(ALLOCATE(partition.stage_pulls, runs * STAGES, err));
	TRY(ALLOCATE(partition.is_involved, runs, err));
	TRY(ARRAY_RESERVE(partition.involved, runs, err));
	TRY(training_by_lateness(training, sequence, err));
	TRY(list_members(&partition, sequence, err));
	TRY(divide(&partition, err));
	for (size_t i = 0; i < count; i++)
		sequence[i] = partition.members[i].item;
	return chain_clusters(training, partition.pieces.items, partition.pieces.count, TIMING,
			      sequence, err);
}

const struct algorithm balanced_algorithm = {.arrange = arrange};
