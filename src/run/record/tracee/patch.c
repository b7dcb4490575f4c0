#include "run/record/tracee/patch.h"

#include <string.h>
#include <unistd.h>

enum {
	PATCH_SIZE = 64 << 10,
	/* A longer gap may hold a whole page, which a write would copy for nothing. */
	LONGEST_GAP = 4096,
};

/* The first site at or after @address in memory. */
static size_t first_site_from(const struct mapped_code *range, uint64_t address)
{
	return site_list_first_from(range->target->list, address - range->bias);
}

/* The first site at which a whole trap no longer fits into the range. */
static size_t end_of_sites(const struct mapped_code *range)
{
	return first_site_from(range, range->end - processor.trap.size + 1);
}

static uint64_t address_of(const struct mapped_code *range, size_t site)
{
	return range->target->list->sites.items[site].address + range->bias;
}

static bool is_patched(const struct trap *trap, bool arm)
{
	return arm ? trap->state == TRAP_WAITING : trap->was_set;
}

/* The last site before @end that can share a read with @first. */
static size_t last_in_patch(const struct mapped_code *range, size_t first, size_t end, bool arm)
{
	size_t last = first;
	for (size_t next = first + 1; next < end; next++) {
		uint64_t address = address_of(range, next);
		if (address - address_of(range, first) > PATCH_SIZE - LONGEST_INSTRUCTION ||
		    address - address_of(range, last) > LONGEST_GAP)
			break;
		if (is_patched(&range->target->traps[next], arm))
			last = next;
	}
	return last;
}

static bool is_trap(const uint8_t *code)
{
	return memcmp(code, processor.trap.bytes, processor.trap.size) == 0;
}

/* These two return whether they have changed @code. */
static bool arm_site(struct target *target, uint32_t site, uint8_t *code)
{
	struct trap *trap = &target->traps[site];
	bool is_aligned =
		target->list->sites.items[site].address % processor.instruction_alignment == 0;
	if (is_aligned && !is_trap(code)) {
		memcpy(trap->original, code, processor.trap.size);
		memcpy(code, processor.trap.bytes, processor.trap.size);
		return trap->was_set = true;
	}
	if (!trap->was_set) {
		/* It is no instruction, or a trap of the program's own that looks like ours. */
		trap->state = TRAP_NONE;
		target->unarmed++;
		target_release_dependents(target, site);
	}
	return false;
}

static bool disarm_site(const struct target *target, uint32_t site, uint8_t *code)
{
	if (!is_trap(code))
		return false;
	memcpy(code, target->traps[site].original, processor.trap.size);
	return true;
}

struct patching {
	struct remote memory;
	int file; /* see patch_arm() */
	bool arm;
};

static bool read_code(struct patching how, const struct mapped_code *range, uint64_t start,
		      uint8_t *code, size_t length)
{
	return (how.file >= 0 &&
		pread(how.file, code, length, start - range->file_start) == (ssize_t)length) ||
	       remote_read(how.memory, start, code, length);
}

/* Patches the sites from @first to @last, which lie within PATCH_SIZE. */
static bool patch_block(struct patching how, const struct mapped_code *range, size_t first,
			size_t last)
{
	uint8_t code[PATCH_SIZE];
	uint64_t start = address_of(range, first);
	if (!read_code(how, range, start, code,
		       address_of(range, last) - start + processor.trap.size))
		return false;
	size_t from = 0, to = 0; /* what has changed, and is not written yet */
	for (size_t site = first; site <= last; site++) {
		size_t offset = address_of(range, site) - start;
		if (!is_patched(&range->target->traps[site], how.arm) ||
		    !(how.arm ? arm_site(range->target, site, code + offset)
			      : disarm_site(range->target, site, code + offset)))
			continue;
		bool is_far = to && offset - to > LONGEST_GAP;
		if (is_far && !remote_write(how.memory, start + from, code + from, to - from))
			return false;
		from = is_far || !to ? offset : from;
		to = offset + processor.trap.size;
	}
	return !to || remote_write(how.memory, start + from, code + from, to - from);
}

static bool patch_sites(struct patching how, const struct mapped_code *range, size_t first,
			size_t end)
{
	for (size_t next = first; next < end; next++) {
		if (!is_patched(&range->target->traps[next], how.arm))
			continue;
		size_t last = last_in_patch(range, next, end, how.arm);
		if (!patch_block(how, range, next, last))
			return false;
		next = last;
	}
	return true;
}

bool patch_arm(struct remote memory, const struct mapped_code *range, int file)
{
	return patch_sites((struct patching){memory, file, .arm = true}, range,
			   first_site_from(range, range->start), end_of_sites(range));
}

void patch_disarm(struct remote memory, const struct mapped_code *range)
{
	patch_sites((struct patching){memory, -1, .arm = false}, range,
		    first_site_from(range, range->start), end_of_sites(range));
}

bool patch_has_trap(struct remote memory, uint64_t address)
{
	uint8_t code[LONGEST_INSTRUCTION];
	return remote_read(memory, address, code, processor.trap.size) && is_trap(code);
}

static bool arm_dependents_of(struct remote memory, const struct site_address *site)
{
	const struct mapped_code *range = &site->range;
	size_t first = site->index + 1;
	size_t end = first + range->target->list->sites.items[site->index].dependents;
	while (end > first && address_of(range, end - 1) + processor.trap.size > range->end)
		end--;
	return patch_sites((struct patching){memory, -1, .arm = true}, range, first, end);
}

bool patch_clear(struct remote memory, const struct site_address *site, bool arm_dependents)
{
	return (!arm_dependents || arm_dependents_of(memory, site)) &&
	       remote_write(memory, site->address, trap_at(site)->original, processor.trap.size);
}
