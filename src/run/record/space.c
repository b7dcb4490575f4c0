#include "run/record/space.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "run/record/processor.h"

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
	for (size_t i = 0; parent && i < parent->placements.count; i++)
		TRY(ARRAY_PUSH(space->placements, parent->placements.items[i], err));
	return OF_OK;
}

void space_release(struct space *space)
{
	if (!space || --space->users)
		return;
	if (space->memory >= 0)
		close(space->memory);
	free(space->placements.items);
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
	ARRAY_EACH (placement, space->placements) {
		bool can_go = placement->is_library;
		if (can_go && start <= placement->start && placement->start < end)
			placement->start = end;
		else if (can_go && start < placement->end && placement->end <= end)
			placement->end = start;
		if (placement->start < placement->end)
			space->placements.items[kept++] = *placement;
	}
	space->placements.count = kept;
}

/* The first function at or after @address in memory. */
static size_t first_function_from(const struct placement *placement, uint64_t address)
{
	const struct binary *binary = placement->target->binary;
	return FIRST_WHERE(i, binary->functions.count,
			   binary->functions.items[i].address >= address - placement->bias);
}

static uint64_t address_of(const struct placement *placement, size_t function)
{
	return placement->target->binary->functions.items[function].address + placement->bias;
}

static bool is_patched(const struct site *site, bool arm)
{
	return arm ? site->state == SITE_WAITING : site->state != SITE_NONE;
}

/* The last function before @end whose site can share a write with that of @first. */
static size_t last_in_patch(const struct placement *placement, size_t first, size_t end, bool arm)
{
	size_t last = first;
	for (size_t next = first + 1; next < end; next++) {
		uint64_t address = address_of(placement, next);
		if (address - address_of(placement, first) >= PATCH_SIZE ||
		    address - address_of(placement, last) > LONGEST_GAP)
			break;
		if (is_patched(&placement->target->sites[next], arm))
			last = next;
	}
	return last;
}

/* Code that has just been mapped is still the file's, and that is the faster to read. */
static bool read_code(const struct space *space, const struct placement *placement, bool is_fresh,
		      uint64_t start, uint8_t *code, size_t length)
{
	if (!is_fresh)
		return space_read(space, start, code, length);
	return pread(placement->target->descriptor, code, length, start - placement->file_start) ==
	       (ssize_t)length;
}

static void patch_site(struct target *target, struct site *site, uint8_t *byte, bool arm)
{
	if (!arm) {
		if (*byte == processor.trap)
			*byte = site->original;
	} else if (*byte == processor.trap) {
		/* A trap of the program's own could not be told from ours. */
		site->state = SITE_NONE;
		target->unarmed++;
	} else {
		site->original = *byte;
		*byte = processor.trap;
	}
}

/* Puts in or takes out the traps of a placement. Fails, with errno set, if the kernel refuses. */
static bool patch(const struct space *space, const struct placement *placement, bool arm)
{
	struct site *sites = placement->target->sites;
	size_t end = first_function_from(placement, placement->end);
	for (size_t next = first_function_from(placement, placement->start); next < end;) {
		if (!is_patched(&sites[next], arm)) {
			next++;
			continue;
		}
		size_t last = last_in_patch(placement, next, end, arm);
		uint64_t start = address_of(placement, next);
		size_t length = address_of(placement, last) - start + 1;
		uint8_t code[PATCH_SIZE];
		/* The memory of a killed process reads as empty, without an error. */
		errno = 0;
		if (!read_code(space, placement, arm, start, code, length))
			return errno == 0;
		for (; next <= last; next++) {
			uint8_t *byte = &code[address_of(placement, next) - start];
			if (is_patched(&sites[next], arm))
				patch_site(placement->target, &sites[next], byte, arm);
		}
		if (!space_write(space, start, code, length))
			return errno == 0;
	}
	return true;
}

/* Where the part of @segment that @mapping covers is in memory; empty if there is none. */
static struct placement overlap(const struct segment *segment, const struct code_mapping *mapping)
{
	uint64_t mapped_end = mapping->file_offset + (mapping->end - mapping->start);
	uint64_t first = segment->file_offset, end = first + segment->file_size;
	first = first > mapping->file_offset ? first : mapping->file_offset;
	end = end < mapped_end ? end : mapped_end;
	if (!segment->executable || first >= end)
		return (struct placement){0};
	uint64_t file_start = mapping->start - mapping->file_offset;
	return (struct placement){.start = file_start + first,
				  .end = file_start + end,
				  .file_start = file_start,
				  .bias = file_start + segment->file_offset - segment->address};
}

enum of_status space_place(struct space *space, struct target *target,
			   const struct code_mapping *mapping, bool is_library, bool arm,
			   struct of_error *err)
{
	ARRAY_EACH (segment, target->binary->segments) {
		struct placement placement = overlap(segment, mapping);
		if (placement.start == placement.end)
			continue;
		placement.target = target;
		placement.is_library = is_library;
		TRY(ARRAY_PUSH(space->placements, placement, err));
		if (arm && !patch(space, &placement, true))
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
	ARRAY_EACH (placement, space->placements)
		if (!placement->is_library || (!space->keeps_library_traps &&
					       proc_has_file_code_at(thread, placement->start)))
			patch(space, placement, false);
	return true;
}

bool space_find_site(const struct space *space, uint64_t address, struct site_address *out)
{
	ARRAY_EACH (placement, space->placements) {
		if (address < placement->start || address >= placement->end)
			continue;
		struct target *target = placement->target;
		size_t function = first_function_from(placement, address);
		if (function < target->binary->functions.count &&
		    address_of(placement, function) == address &&
		    target->sites[function].state != SITE_NONE) {
			*out = (struct site_address){target, function, address};
			return true;
		}
	}
	return false;
}

bool space_clear_site(const struct space *space, const struct site_address *site)
{
	return space_write(space, site->address, &site->target->sites[site->function].original, 1);
}

void space_clear_function(const struct space *space, const struct site_address *site)
{
	ARRAY_EACH (placement, space->placements) {
		if (placement->target != site->target || placement->is_library)
			continue;
		struct site_address here = *site;
		here.address = address_of(placement, site->function);
		if (placement->start <= here.address && here.address < placement->end)
			space_clear_site(space, &here);
	}
}
