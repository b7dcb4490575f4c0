#include "analysis/check/data.h"

#include <elf.h>
#include <stdlib.h>
#include <sys/param.h>

#include "sections/toolchain_data.h"

/* So much unlisted data may lie ahead of a listed object: a page, or this share of all there. */
#define UNLISTED_BYTES 4096
#define UNLISTED_PERCENT 5
#define LARGEST_POOLED_CONSTANT 32

/* A compiler may put such an object among the merged strings and constants, which come first. */
static bool may_be_pooled(const struct binary *binary, const struct data_object *object)
{
	const uint8_t *bytes = binary_bytes(binary, object->address, object->size);
	return object->size <= LARGEST_POOLED_CONSTANT ||
	       (bytes && memchr(bytes, 0, object->size) == bytes + object->size - 1);
}

/* The first listed object that has a section of its own; failing that, the first of all. */
static uint64_t find_anchor(const struct resolved_order *resolved)
{
	uint64_t first = NO_ADDRESS, first_own = NO_ADDRESS;
	ARRAY_EACH (index, resolved->data.listed) {
		const struct data_object *object = &resolved->data.objects.items[*index];
		if (!object->is_read_only)
			continue;
		first = MIN(first, object->address);
		if (!may_be_pooled(resolved->binary, object))
			first_own = MIN(first_own, object->address);
	}
	return first_own != NO_ADDRESS ? first_own : first;
}

static bool has_listed_alias(const struct resolved_data *data, size_t index)
{
	uint64_t address = data->objects.items[index].address;
	for (; index < data->objects.count && data->objects.items[index].address == address;
	     index++)
		if (data->is_listed[index])
			return true;
	return false;
}

/* Sets the region, which ends where too much unlisted data has come. */
static void find_region(const struct resolved_order *resolved, struct data_check *check)
{
	const struct binary *binary = resolved->binary;
	const struct resolved_data *data = &resolved->data;
	const struct section *section = binary_read_only_data(binary);
	if (!section)
		return;
	bool may_be_midway = linker_of_binary(binary)->may_put_order_midway &&
			     binary->machine != EM_X86_64 && binary->machine != EM_386;
	uint64_t anchor = find_anchor(resolved), covered = 0, unlisted = 0;
	check->start = check->end = section->address;
	for (size_t i = 0; i < data->objects.count; i++) {
		const struct data_object *object = &data->objects.items[i];
		uint64_t end = object->address + object->size;
		if (!object->is_read_only)
			continue;
		if (data->is_listed[i]) {
			if (unlisted > MAX(UNLISTED_BYTES, (object->address - check->start) / 100 *
								   UNLISTED_PERCENT))
				return;
			check->end = MAX(check->end, end);
			check->unlisted_bytes = unlisted;
		} else if (end > covered && !has_listed_alias(data, i) &&
			   (object->address >= anchor ||
			    !(may_be_midway || may_be_pooled(binary, object)))) {
			unlisted += end - MAX(covered, object->address);
		}
		covered = MAX(covered, end);
	}
}

static const struct map_row *find_origin(const struct link_map *map, uint64_t address)
{
	size_t past =
		map ? FIRST_WHERE(i, map->data.count, map->data.items[i].address > address) : 0;
	const struct map_row *row = past ? &map->data.items[past - 1] : NULL;
	return row && address - row->address < row->size ? row : NULL;
}

/* *@is_toolchain is filled in at the first miss, as that takes a while. */
static enum of_status judge_object(const struct data_check *check,
				   const struct resolved_order *resolved, uint32_t index,
				   bool **is_toolchain, enum data_state *state,
				   struct of_error *err)
{
	const struct data_object *object = &resolved->data.objects.items[index];
	*state = object->is_read_only ? DATA_PLACED : DATA_IMMOVABLE;
	if (!object->is_read_only || object->address < check->end)
		return OF_OK;
	if (!*is_toolchain)
		TRY(toolchain_find_data(resolved->binary, &resolved->data.objects, is_toolchain,
					err));
	*state = (*is_toolchain)[index] ? DATA_IMMOVABLE : DATA_MISPLACED;
	return OF_OK;
}

static enum of_status count(struct data_check *check, struct data_problem problem,
			    struct of_error *err)
{
	check->listed++;
	check->counts[problem.state]++;
	return problem.state == DATA_PLACED ? OF_OK : ARRAY_PUSH(check->problems, problem, err);
}

struct data_check data_check_of_names(const struct resolved_order *resolved)
{
	return (struct data_check){.names = resolved->entries.count + resolved->data.entries.count,
				   .lost_names = resolved->missing + resolved->data.missing};
}

enum of_status data_check_init(struct data_check *check, const struct resolved_order *resolved,
			       const struct link_map *map, struct of_error *err)
{
	const struct resolved_data *data = &resolved->data;
	if (!data->entries.count)
		return OF_OK;
	*check = data_check_of_names(resolved);
	find_region(resolved, check);
	AUTO_FREE bool *is_toolchain = NULL;
	ARRAY_EACH (entry, data->entries) {
		struct data_problem problem = {entry->name, entry->line, .state = DATA_MISSING};
		if (!entry->objects.count)
			TRY(count(check, problem, err));
		size_t before = check->misplaced_bare;
		for (uint32_t i = 0; i < entry->objects.count; i++) {
			uint32_t index = data->listed.items[entry->objects.first + i];
			problem.object = &data->objects.items[index];
			problem.name = problem.object->name;
			problem.origin = find_origin(map, problem.object->address);
			TRY(judge_object(check, resolved, index, &is_toolchain, &problem.state,
					 err));
			TRY(count(check, problem, err));
			check->misplaced_bare += entry->is_bare && problem.state == DATA_MISPLACED;
		}
		check->lost_names += check->misplaced_bare > before;
	}
	return OF_OK;
}

void data_check_deinit(struct data_check *check)
{
	free(check->problems.items);
}

enum of_status data_check_missing(const struct data_check *check, const char *order_path,
				  const char *binary_path, double max_missing, struct of_error *err)
{
	if (100.0 * check->lost_names <= max_missing * check->names)
		return OF_OK;
	return FAIL(err, OF_E_CHECK,
		    "%s: %zu of %zu names of functions and data are missing from %s%s, more than "
		    "the %g%% of --max-missing; %s",
		    order_path, check->lost_names, check->names, binary_path,
		    check->misplaced_bare ? " or did not move" : "", max_missing,
		    check->misplaced_bare ? DATA_MISPLACED_WAY_OUT
					  : "record this build and run `orderfile generate`");
}

/* Lists for lld have long had data that does not move, so by default that counts as missing. */
enum of_status data_check_misplaced(const struct data_check *check, const char *order_path,
				    const char *binary_path, double max_misplaced,
				    struct of_error *err)
{
	size_t misplaced = check->counts[DATA_MISPLACED];
	size_t judged = misplaced + check->counts[DATA_PLACED];
	if (max_misplaced < 0
		    ? 100 * (misplaced - check->misplaced_bare) <= UNLISTED_PERCENT * judged
		    : 100.0 * misplaced <= max_misplaced * judged)
		return OF_OK;
	return FAIL(err, OF_E_CHECK,
		    "%s: does not follow %s: %zu of %zu data objects are misplaced "
		    "(" DATA_MISPLACED_CAUSE "); " DATA_MISPLACED_WAY_OUT,
		    binary_path, order_path, misplaced, check->listed);
}
