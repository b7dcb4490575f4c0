#include "run/record/tracee/space.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "run/record/system/processor.h"

enum {
	PATCH_SIZE = 64 << 10,
	/* A longer gap may hold a whole page, which a write would copy for nothing. */
	LONGEST_GAP = 4096,
};

enum of_status space_create(pid_t thread, const struct space *parent, struct space **out,
			    struct of_error *err)
{
	struct space *space;
	TRY(ALLOCATE(space, 1, err));
	*out = space;
	space->users = 1;
	space->memory = open(proc_path(thread, "mem").text, O_RDWR | O_CLOEXEC);
	space->vdso = parent ? parent->vdso : proc_auxiliary_value(thread, AT_SYSINFO_EHDR);
	for (size_t i = 0; parent && i < parent->mapped.count; i++)
		TRY(ARRAY_PUSH(space->mapped, parent->mapped.items[i], err));
	return OF_OK;
}

void space_release(struct space *space)
{
	if (!space || --space->users)
		return;
	if (space->memory >= 0)
		close(space->memory);
	free(space->mapped.items);
	free(space);
}

bool space_read(const struct space *space, uint64_t address, void *bytes, size_t length)
{
	return pread(space->memory, bytes, length, address) == (ssize_t)length;
}

bool space_write(const struct space *space, uint64_t address, const void *bytes, size_t length)
{
	return pwrite(space->memory, bytes, length, address) == (ssize_t)length;
}

bool space_read_text(const struct space *space, uint64_t address, char *text, size_t size)
{
	ssize_t length = pread(space->memory, text, size, address);
	return length > 0 && memchr(text, '\0', length);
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

/* The first site at or after @address in memory. */
static size_t first_site_from(const struct mapped_code *range, uint64_t address)
{
	return site_list_first_from(range->target->list, address - range->bias);
}

static uint64_t address_of(const struct mapped_code *range, size_t site)
{
	return range->target->list->sites.items[site].address + range->bias;
}

static bool is_patched(const struct trap *trap, bool arm)
{
	return arm ? trap->state == TRAP_WAITING : trap->was_set;
}

/* The last site before @end that can share a write with @first. */
static size_t last_in_patch(const struct mapped_code *range, size_t first, size_t end, bool arm)
{
	size_t last = first;
	for (size_t next = first + 1; next < end; next++) {
		uint64_t address = address_of(range, next);
		if (address - address_of(range, first) > PATCH_SIZE - LONGEST_TRAP ||
		    address - address_of(range, last) > LONGEST_GAP)
			break;
		if (is_patched(&range->target->traps[next], arm))
			last = next;
	}
	return last;
}

/* Code that has just been mapped is still the file's, and that is the faster to read. */
static bool read_code(const struct space *space, const struct mapped_code *range, bool is_fresh,
		      uint64_t start, uint8_t *code, size_t length)
{
	if (!is_fresh)
		return space_read(space, start, code, length);
	return pread(range->target->descriptor, code, length, start - range->file_start) ==
	       (ssize_t)length;
}

static bool is_trap(const uint8_t *code)
{
	return memcmp(code, processor.trap, processor.trap_size) == 0;
}

static void patch_site(struct target *target, uint32_t site, uint8_t *code, bool arm)
{
	struct trap *trap = &target->traps[site];
	if (!arm) {
		if (is_trap(code))
			memcpy(code, trap->original, processor.trap_size);
	} else if (!is_trap(code)) {
		memcpy(trap->original, code, processor.trap_size);
		memcpy(code, processor.trap, processor.trap_size);
		trap->was_set = true;
	} else if (!trap->was_set) {
		/* A trap of the program's own could not be told from ours. */
		trap->state = TRAP_NONE;
		target->unarmed++;
		target_release_dependents(target, site);
	}
}

enum patching {
	ARM_FRESH_CODE,
	ARM,
	DISARM,
};

/* Patches the sites from @next up to @end. Fails, with errno set, if the kernel refuses. */
static bool patch_sites(const struct space *space, const struct mapped_code *range, size_t next,
			size_t end, enum patching how)
{
	const struct trap *traps = range->target->traps;
	bool arm = how != DISARM;
	while (next < end) {
		if (!is_patched(&traps[next], arm)) {
			next++;
			continue;
		}
		size_t last = last_in_patch(range, next, end, arm);
		uint64_t start = address_of(range, next);
		size_t length = address_of(range, last) - start + processor.trap_size;
		uint8_t code[PATCH_SIZE];
		/* The memory of a killed process reads as empty, without an error. */
		errno = 0;
		if (!read_code(space, range, how == ARM_FRESH_CODE, start, code, length))
			return errno == 0;
		for (; next <= last; next++)
			if (is_patched(&traps[next], arm))
				patch_site(range->target, next,
					   &code[address_of(range, next) - start], arm);
		if (!space_write(space, start, code, length))
			return errno == 0;
	}
	return true;
}

static bool patch(const struct space *space, const struct mapped_code *range, enum patching how)
{
	return patch_sites(space, range, first_site_from(range, range->start),
			   first_site_from(range, range->end), how);
}

/* Where the part of @segment that @mapping covers is in memory; empty if there is none. */
static struct mapped_code overlap(const struct segment *segment, const struct code_mapping *mapping)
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
			   const struct code_mapping *mapping, bool is_library, bool arm,
			   struct of_error *err)
{
	ARRAY_EACH (segment, target->binary->segments) {
		struct mapped_code range = overlap(segment, mapping);
		if (range.start == range.end)
			continue;
		range.target = target;
		range.is_library = is_library;
		TRY(ARRAY_PUSH(space->mapped, range, err));
		if (arm && !patch(space, &range, ARM_FRESH_CODE))
			return FAIL(err, OF_E_SYSTEM,
				    "%s: cannot write traps through /proc/PID/mem (%s); allow "
				    "that, or build it with the instrumentation runtime",
				    target->path, strerror(errno));
	}
	return OF_OK;
}

bool space_disarm(const struct space *space, pid_t thread)
{
	/* A leader that has ended before its threads shows no mappings. */
	if (access(proc_path(thread, "exe").text, F_OK) != 0 && errno == ENOENT)
		return false;
	ARRAY_EACH (range, space->mapped)
		if (!range->is_library ||
		    (!space->keeps_library_traps && proc_has_file_code_at(thread, range->start)))
			patch(space, range, DISARM);
	return true;
}

bool space_find_site(const struct space *space, uint64_t address, struct site_address *out)
{
	ARRAY_EACH (range, space->mapped) {
		if (address < range->start || address >= range->end)
			continue;
		uint32_t index = site_list_find(range->target->list, address - range->bias);
		if (index != NO_INDEX && range->target->traps[index].was_set) {
			*out = (struct site_address){*range, index, address};
			return true;
		}
	}
	return false;
}

bool space_has_trap(const struct space *space, uint64_t address)
{
	uint8_t code[LONGEST_TRAP];
	return space_read(space, address, code, processor.trap_size) && is_trap(code);
}

static bool arm_dependents_of(const struct space *space, const struct site_address *site)
{
	const struct mapped_code *range = &site->range;
	size_t first = site->index + 1;
	size_t end = first + range->target->list->sites.items[site->index].dependents;
	while (end > first && address_of(range, end - 1) >= range->end)
		end--;
	return patch_sites(space, range, first, end, ARM);
}

bool space_clear_site(const struct space *space, const struct site_address *site,
		      bool arm_dependents)
{
	return (!arm_dependents || arm_dependents_of(space, site)) &&
	       space_write(space, site->address, trap_at(site)->original, processor.trap_size);
}

void space_clear_copies(const struct space *space, const struct site_address *site,
			bool arm_dependents)
{
	ARRAY_EACH (range, space->mapped) {
		if (range->target != site->range.target || range->is_library)
			continue;
		struct site_address here = {*range, site->index, address_of(range, site->index)};
		if (range->start <= here.address && here.address < range->end)
			space_clear_site(space, &here, arm_dependents);
	}
}
