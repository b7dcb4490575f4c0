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

/* The first function at or after @address in memory. */
static size_t first_function_from(const struct mapped_code *range, uint64_t address)
{
	const struct binary *binary = range->target->binary;
	return FIRST_WHERE(i, binary->functions.count,
			   binary->functions.items[i].address >= address - range->bias);
}

static uint64_t address_of(const struct mapped_code *range, size_t function)
{
	return range->target->binary->functions.items[function].address + range->bias;
}

static bool is_patched(const struct site *site, bool arm)
{
	return arm ? site->state == SITE_WAITING : site->state != SITE_NONE;
}

/* The last function before @end whose site can share a write with that of @first. */
static size_t last_in_patch(const struct mapped_code *range, size_t first, size_t end, bool arm)
{
	size_t last = first;
	for (size_t next = first + 1; next < end; next++) {
		uint64_t address = address_of(range, next);
		if (address - address_of(range, first) >= PATCH_SIZE ||
		    address - address_of(range, last) > LONGEST_GAP)
			break;
		if (is_patched(&range->target->sites[next], arm))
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

/* Puts in or takes out the traps of mapped code. Fails, with errno set, if the kernel refuses. */
static bool patch(const struct space *space, const struct mapped_code *range, bool arm)
{
	struct site *sites = range->target->sites;
	size_t end = first_function_from(range, range->end);
	for (size_t next = first_function_from(range, range->start); next < end;) {
		if (!is_patched(&sites[next], arm)) {
			next++;
			continue;
		}
		size_t last = last_in_patch(range, next, end, arm);
		uint64_t start = address_of(range, next);
		size_t length = address_of(range, last) - start + 1;
		uint8_t code[PATCH_SIZE];
		/* The memory of a killed process reads as empty, without an error. */
		errno = 0;
		if (!read_code(space, range, arm, start, code, length))
			return errno == 0;
		for (; next <= last; next++) {
			uint8_t *byte = &code[address_of(range, next) - start];
			if (is_patched(&sites[next], arm))
				patch_site(range->target, &sites[next], byte, arm);
		}
		if (!space_write(space, start, code, length))
			return errno == 0;
	}
	return true;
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
		if (arm && !patch(space, &range, true))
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
			patch(space, range, false);
	return true;
}

bool space_find_site(const struct space *space, uint64_t address, struct site_address *out)
{
	ARRAY_EACH (range, space->mapped) {
		if (address < range->start || address >= range->end)
			continue;
		struct target *target = range->target;
		size_t function = first_function_from(range, address);
		if (function < target->binary->functions.count &&
		    address_of(range, function) == address &&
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
	ARRAY_EACH (range, space->mapped) {
		if (range->target != site->target || range->is_library)
			continue;
		struct site_address here = *site;
		here.address = address_of(range, site->function);
		if (range->start <= here.address && here.address < range->end)
			space_clear_site(space, &here);
	}
}
