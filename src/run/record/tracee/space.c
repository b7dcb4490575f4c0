#include "run/record/tracee/space.h"

#include <elf.h>
#include <stdlib.h>
#include <unistd.h>

static void free_if_unused(struct space *space)
{
	while (space && !space->users && !space->children) {
		struct space *origin = space->origin;
		free(space);
		space = origin;
		if (space)
			space->children--;
	}
}

/* Or else a process that forks and exits, again and again, would leave a chain without end. */
static void skip_dead_origins(struct space *space)
{
	for (struct space *dead; (dead = space->origin) && !dead->users;) {
		space->origin = dead->origin;
		if (space->origin)
			space->origin->children++;
		dead->children--;
		free_if_unused(dead);
	}
}

enum of_status space_create(pid_t thread, struct space *parent, struct space **out,
			    struct of_error *err)
{
	struct space *space;
	TRY(ALLOCATE(space, 1, err));
	*out = space;
	space->users = 1;
	space->fault_descriptor = -1;
	space->descriptor = remote_open(thread, &space->is_closed);
	space->family = parent ? parent->family : thread;
	space->vdso = parent ? parent->vdso : proc_auxiliary_value(thread, AT_SYSINFO_EHDR);
	if (!parent)
		return OF_OK;
	skip_dead_origins(parent);
	space->origin = parent;
	space->added_mappings = parent->added_mappings;
	parent->children++;
	ARRAY_EACH (range, parent->mapped)
		TRY(ARRAY_PUSH(space->mapped, *range, err));
	return OF_OK;
}

void space_release(struct space *space)
{
	if (!space || --space->users)
		return;
	if (space->descriptor >= 0)
		close(space->descriptor);
	if (space->fault_descriptor >= 0)
		close(space->fault_descriptor);
	free(TAKE(space->mapped.items));
	space->mapped.count = 0;
	free_if_unused(space);
}

/* Where the part of @segment that @mapping covers is in memory; empty if there is none. */
static struct mapped_code overlap(const struct segment *segment, const struct mapping *mapping)
{
	uint64_t mapped_end = mapping->file_offset + (mapping->end - mapping->start);
	uint64_t first = segment->file_offset, end = first + segment->file_size;
	first = first > mapping->file_offset ? first : mapping->file_offset;
	end = end < mapped_end ? end : mapped_end;
	if (!segment->executable || first >= end)
		return (struct mapped_code){0};
	uint64_t file_start = mapping->start - mapping->file_offset;
	return (struct mapped_code){.start = file_start + first,
				    .end = file_start + end,
				    .file_start = file_start,
				    .bias = file_start + segment->file_offset - segment->address};
}

enum of_status space_place(struct space *space, struct target *target,
			   const struct mapping *mapping, bool is_library, struct of_error *err)
{
	ARRAY_EACH (segment, target->binary->segments) {
		struct mapped_code range = overlap(segment, mapping);
		range.target = target;
		range.is_library = is_library;
		if (range.start != range.end)
			TRY(ARRAY_PUSH(space->mapped, range, err));
	}
	return OF_OK;
}

void space_forget(struct space *space, uint64_t start, uint64_t end)
{
	size_t kept = 0;
	ARRAY_EACH (range, space->mapped) {
		bool can_go = range->is_library;
		if (can_go && start <= range->start && range->start < end)
			range->start = end;
		else if (can_go && start < range->end && range->end <= end)
			range->end = start;
		if (range->start < range->end)
			space->mapped.items[kept++] = *range;
	}
	space->mapped.count = kept;
}

void space_doubt(struct space *space, uint64_t start, uint64_t end)
{
	ARRAY_EACH (range, space->mapped)
		range->is_doubtful |= start < range->end && range->start < end;
}

static bool holds(const struct mapped_code *range, uint64_t address)
{
	return range->start <= address && address < range->end;
}

static bool find_site(const struct space *space, uint64_t address, bool was_set,
		      struct site_address *out)
{
	ARRAY_EACH (range, space->mapped) {
		if (!holds(range, address))
			continue;
		uint32_t index = site_list_find(range->target->list, address - range->bias);
		if (index != NO_INDEX && range->target->traps[index].was_set == was_set) {
			*out = (struct site_address){*range, index, address};
			return true;
		}
	}
	return false;
}

bool space_find_site(const struct space *space, uint64_t address, struct site_address *out)
{
	return find_site(space, address, true, out);
}

bool space_find_unarmed_site(const struct space *space, uint64_t address, struct site_address *out)
{
	return find_site(space, address, false, out) && !out->range.is_doubtful &&
	       trap_at(out)->state == TRAP_NONE;
}

static struct remote running_memory(const struct space *space)
{
	return (struct remote){.descriptor = space->descriptor};
}

void space_clear_in_ancestors(const struct space *space, const struct site_address *site,
			      bool arm_dependents)
{
	while (!site->range.is_library && (space = space->origin)) {
		struct site_address there;
		if (space_find_site(space, site->address, &there) &&
		    trap_at(&there) == trap_at(site) && !there.range.is_doubtful &&
		    patch_has_trap(running_memory(space), there.address))
			patch_clear(running_memory(space), &there, arm_dependents);
	}
}

bool space_has_living_ancestor(const struct space *space)
{
	while ((space = space->origin))
		if (space->users)
			return true;
	return false;
}

/* Disarms the part of @range that @mapping shows to be still the target's file. */
static void disarm_within(const struct space *space, struct mapped_code range,
			  const struct mapping *mapping)
{
	range.start = range.start > mapping->start ? range.start : mapping->start;
	range.end = range.end < mapping->end ? range.end : mapping->end;
	if (range.start < range.end && !range.is_doubtful && mapping->is_private_code &&
	    mapped_files_equal(mapping->file, range.target->file))
		patch_disarm(running_memory(space), &range);
}

void space_disarm(const struct space *space, pid_t thread)
{
	SCOPED(proc_lines) struct proc_lines mappings = proc_open_mappings(thread);
	for (struct mapping mapping; proc_next_mapping(&mappings, &mapping);)
		ARRAY_EACH (range, space->mapped)
			disarm_within(space, *range, &mapping);
}
