/* Where in which files a cold start's reads fell, and what could be done about them. */
#include <sys/param.h>

#include "analysis/measurement.h"
#include "base/text.h"
#include "binary/data.h"
#include "binary/elf_section.h"

#define OTHER_BYTES "(headers, symbols, debug information)"
/* Less than this is not worth a change to the build. */
#define SMALLEST_ADVISED_BYTES ((uint64_t)256 << 10)
#define SMALLEST_ORDERED_SECTION ((uint64_t)2 << 20)
#define READ_AHEAD_REACH ((uint64_t)8 << 20)

static uint64_t resident_bytes(const struct residency *residency, uint64_t offset, uint64_t size)
{
	if (offset >= residency->file_size)
		return 0;
	uint64_t end = offset + MIN(size, residency->file_size - offset), bytes = 0;
	for (uint64_t next; offset < end; offset = next) {
		uint64_t page = offset / residency->page_size;
		next = MIN(end, (page + 1) * residency->page_size);
		bytes += residency->pages[page] ? next - offset : 0;
	}
	return bytes;
}

static enum of_status add_row(struct measurement *measurement, reads_array *rows, int build,
			      const char *name, uint64_t size, uint64_t bytes, struct of_error *err)
{
	struct reads row = {.size = build == AFTER ? size : 0};
	row.bytes[build] = bytes;
	TRY(arena_string(&measurement->arena, name, &row.name, err));
	return ARRAY_PUSH(*rows, row, err);
}

/* Gathered data is read at the start of its section, and perhaps ahead of what follows that. */
static bool is_scattered(const struct section *section, const struct residency *residency)
{
	return resident_bytes(residency, section->file_offset + section->size / 2,
			      section->size / 4) > 0;
}

/* Read-ahead fetches all of a small section, however it is laid out. */
static void note_levers(struct measurement *measurement, const struct binary *layout,
			const struct section *section, const struct residency *residency)
{
	uint64_t bytes = resident_bytes(residency, section->file_offset, section->size);
	if (section->size < SMALLEST_ORDERED_SECTION)
		return;
	if (text_equals(section->name, READ_ONLY_SECTION) && is_scattered(section, residency))
		measurement->scattered_data_bytes += bytes;
	if (text_equals(section->name, ".text") && layout->elf &&
	    elf_section_has_text(layout->elf, ".comment", "clang version"))
		measurement->splittable_code_bytes += bytes;
}

static enum of_status add_sections(struct measurement *measurement, int build,
				   const struct binary *layout, const struct residency *residency,
				   struct of_error *err)
{
	reads_array *rows = &measurement->sections;
	uint64_t other_size = residency->file_size;
	uint64_t other_bytes = resident_bytes(residency, 0, residency->file_size);
	ARRAY_EACH (section, layout->sections) {
		if (!section->in_file)
			continue;
		uint64_t bytes = resident_bytes(residency, section->file_offset, section->size);
		TRY(add_row(measurement, rows, build, section->name, section->size, bytes, err));
		other_size -= MIN(other_size, section->size);
		other_bytes -= MIN(other_bytes, bytes);
		if (build == AFTER)
			note_levers(measurement, layout, section, residency);
		if (build == AFTER && text_equals(section->name, ".text"))
			measurement->largest_code = MAX(measurement->largest_code, section->size);
	}
	return add_row(measurement, rows, build, OTHER_BYTES, other_size, other_bytes, err);
}

enum of_status measurement_add_reads(struct measurement *measurement, int build, const char *name,
				     const struct binary *layout, const struct residency *residency,
				     struct of_error *err)
{
	TRY(add_row(measurement, &measurement->files, build, name, residency->file_size,
		    resident_bytes(residency, 0, residency->file_size), err));
	return layout ? add_sections(measurement, build, layout, residency, err) : OF_OK;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct reads *)a)->name, ((const struct reads *)b)->name);
}

static int by_falling_reads(const void *left, const void *right)
{
	const struct reads *a = left, *b = right;
	return a->bytes[AFTER] != b->bytes[AFTER] ? COMPARE(b->bytes[AFTER], a->bytes[AFTER])
						  : by_name(a, b);
}

/* Leaves one row for each name, with the most read first. */
static void add_up(reads_array *rows)
{
	ARRAY_SORT(*rows, by_name);
	size_t count = 0;
	ARRAY_EACH (row, *rows) {
		if (count == 0 || by_name(&rows->items[count - 1], row) != 0) {
			rows->items[count++] = *row;
			continue;
		}
		struct reads *total = &rows->items[count - 1];
		total->size += row->size;
		total->bytes[BEFORE] += row->bytes[BEFORE];
		total->bytes[AFTER] += row->bytes[AFTER];
	}
	rows->count = count;
	ARRAY_SORT(*rows, by_falling_reads);
}

static void drop_unread(reads_array *rows)
{
	size_t count = 0;
	ARRAY_EACH (row, *rows)
		if (row->bytes[BEFORE] || row->bytes[AFTER])
			rows->items[count++] = *row;
	rows->count = count;
}

/* The second build's reads in the named sections; with NULL, in all. */
static uint64_t reads_in(const struct measurement *measurement, const char *const *names)
{
	uint64_t bytes = 0;
	ARRAY_EACH (section, measurement->sections) {
		bool is_named = !names;
		for (const char *const *name = names; name && *name; name++)
			is_named |= text_equals(*name, section->name);
		bytes += is_named ? section->bytes[AFTER] : 0;
	}
	return bytes;
}

enum remedy_kind {
	REMEDY_RELOCATIONS,
	REMEDY_DATA,
	REMEDY_BLOCKS,
	REMEDY_EXPORTS,
	REMEDY_UNWINDING,
	REMEDY_COUNT
};

/* The shares are what doc/reference/performance.md finds for each, rounded down. */
static const struct {
	const char *sections[5];
	const char *what, *remedy;
	unsigned saved_percent; /* of those reads; 0 if it depends on the program */
} remedies[REMEDY_COUNT] = {
	[REMEDY_RELOCATIONS] = {{".rela.dyn", ".rel.dyn"},
				"relocations",
				"link with -Wl,-z,pack-relative-relocs to pack them (it needs "
				"glibc 2.36 at run time)",
				95},
	[REMEDY_DATA] =
		{{NULL},
		 "scattered read-only data",
		 "compile with -fdata-sections, and make the order from `orderfile record --data`",
		 50},
	[REMEDY_BLOCKS] = {{NULL},
			   "code from clang",
			   "unless that is done, split off the blocks that did not run, with "
			   "`orderfile record --blocks`",
			   50},
	[REMEDY_EXPORTS] = {{".dynsym", ".dynstr", ".gnu.hash", ".hash"},
			    "exported symbols",
			    "export fewer, with -fvisibility=hidden or a version script",
			    0},
	[REMEDY_UNWINDING] =
		{{".eh_frame", ".eh_frame_hdr", ".gcc_except_table"},
		 "unwind tables",
		 "look for an exception that is thrown, or a backtrace that is taken, at start-up",
		 0},
};

static uint64_t reads_for(const struct measurement *measurement, enum remedy_kind kind)
{
	if (kind == REMEDY_DATA)
		return measurement->scattered_data_bytes;
	if (kind == REMEDY_BLOCKS)
		return measurement->splittable_code_bytes;
	/* The loader has no use for them, so in a small file they are only read ahead. */
	if (kind == REMEDY_UNWINDING && measurement->largest_code < READ_AHEAD_REACH)
		return 0;
	return reads_in(measurement, remedies[kind].sections);
}

struct lever {
	enum remedy_kind kind;
	uint64_t bytes, saving;
};

static int by_falling_saving(const void *left, const void *right)
{
	const struct lever *a = left, *b = right;
	return a->saving != b->saving ? COMPARE(b->saving, a->saving) : COMPARE(a->kind, b->kind);
}

static enum of_status advise_lever(struct measurement *measurement, const struct lever *lever,
				   uint64_t total, struct of_error *err)
{
	char saving[64] = "";
	if (lever->saving)
		snprintf(saving, sizeof saving, " That may save about %.1f MiB.",
			 (double)lever->saving / (1 << 20));
	const char *advice;
	TRY(arena_format(&measurement->arena, &advice, err,
			 "%.0f%% of the remaining reads are %s: %s.%s",
			 100.0 * (double)lever->bytes / (double)total, remedies[lever->kind].what,
			 remedies[lever->kind].remedy, saving));
	return ARRAY_PUSH(measurement->advice, advice, err);
}

static const char *why_no_code_was_saved(const struct measurement *measurement)
{
	if (measurement->results[START_COLD][METRIC_BYTES_READ].verdict == VERDICT_BETTER)
		return NULL;
	ARRAY_EACH (section, measurement->sections) {
		if (!text_equals(section->name, ".text") ||
		    section->bytes[AFTER] < section->size / 4 * 3)
			continue;
		if (measurement->largest_code < READ_AHEAD_REACH)
			return "The kernel's read-ahead fetches nearly all of so little code, in "
			       "any order.";
		return "Most of the code is still read: see with `orderfile check` and `orderfile "
		       "pages` whether the order was applied, and whether it fits this run.";
	}
	return NULL;
}

enum of_status measurement_advise(struct measurement *measurement, struct of_error *err)
{
	add_up(&measurement->sections);
	add_up(&measurement->files);
	drop_unread(&measurement->files);
	const char *explanation = why_no_code_was_saved(measurement);
	if (explanation)
		TRY(ARRAY_PUSH(measurement->advice, explanation, err));
	uint64_t total = reads_in(measurement, NULL);
	struct lever levers[REMEDY_COUNT];
	for (enum remedy_kind kind = 0; kind < REMEDY_COUNT; kind++) {
		uint64_t bytes = reads_for(measurement, kind);
		levers[kind] =
			(struct lever){kind, bytes, bytes / 100 * remedies[kind].saved_percent};
	}
	array_sort(levers, REMEDY_COUNT, sizeof *levers, by_falling_saving);
	for (size_t i = 0; i < REMEDY_COUNT; i++)
		if (levers[i].bytes >= SMALLEST_ADVISED_BYTES && levers[i].bytes >= total / 10)
			TRY(advise_lever(measurement, &levers[i], total, err));
	return OF_OK;
}
