/* Where in which files a cold start's reads fell, and what could be done about them. */
#include <sys/param.h>

#include "analysis/measurement.h"
#include "base/text.h"

#define OTHER_BYTES "(headers, symbols, debug information)"
/* Less than this is not worth a change to the build. */
#define SMALLEST_ADVISED_BYTES ((uint64_t)256 << 10)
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

static const struct {
	const char *sections[5];
	const char *what, *remedy;
	bool may_be_read_ahead; /* the loader has no use for them */
} remedies[] = {
	{{".rela.dyn", ".rel.dyn"},
	 "relocations",
	 "link with -Wl,-z,pack-relative-relocs to pack them (it needs glibc 2.36 at run time)",
	 false},
	{{".dynsym", ".dynstr", ".gnu.hash", ".hash"},
	 "exported symbols",
	 "export fewer, with -fvisibility=hidden or a version script",
	 false},
	{{".eh_frame", ".eh_frame_hdr", ".gcc_except_table"},
	 "unwind tables",
	 "look for an exception that is thrown, or a backtrace that is taken, at start-up",
	 true},
};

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
	for (size_t i = 0; i < COUNT_OF(remedies); i++) {
		uint64_t bytes = reads_in(measurement, remedies[i].sections);
		if (bytes < SMALLEST_ADVISED_BYTES || bytes < total / 10)
			continue;
		if (remedies[i].may_be_read_ahead && measurement->largest_code < READ_AHEAD_REACH)
			continue;
		const char *advice;
		TRY(arena_format(&measurement->arena, &advice, err,
				 "%.0f%% of the remaining reads are %s: %s.",
				 100.0 * (double)bytes / (double)total, remedies[i].what,
				 remedies[i].remedy));
		TRY(ARRAY_PUSH(measurement->advice, advice, err));
	}
	return OF_OK;
}
