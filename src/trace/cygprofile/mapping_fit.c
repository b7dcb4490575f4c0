#include "trace/cygprofile/mapping_fit.h"

#include <elf.h>

enum {
	SMALLEST_PAGE = 4096,
	LARGEST_PAGE = 65536,
};

struct search {
	const struct log_mapping *mapping;
	const struct log_record *records;
	size_t count;
	struct mapping_fit best;
};

static bool starts_function(const struct binary *binary, uint64_t address)
{
	return binary_find_start(binary, address) != NO_INDEX;
}

uint64_t mapping_fit_address(const struct mapping_fit *fit, uint64_t offset)
{
	const struct binary *binary = fit->binary;
	uint64_t address = fit->base + offset, even = address & ~UINT64_C(1);
	/* A listing may not say whether it is of Thumb code, and may or may not keep the bit. */
	if (binary->machine == EM_NONE)
		return !starts_function(binary, address) && starts_function(binary, even) ? even
											  : address;
	return binary_code_address(binary, address);
}

static bool is_perfect(const struct mapping_fit *fit)
{
	return fit->binary && fit->hits == fit->addresses;
}

static void try_base(struct search *search, const struct binary *binary, uint64_t base)
{
	if (is_perfect(&search->best))
		return;
	struct mapping_fit tried = {.binary = binary, .base = base};
	for (size_t i = 0; i < search->count; i++) {
		uint64_t offset = search->records[i].offset;
		if (i && offset == search->records[i - 1].offset)
			continue;
		tried.addresses++;
		tried.hits += starts_function(binary, mapping_fit_address(&tried, offset));
	}
	if (!search->best.binary || tried.hits > search->best.hits)
		search->best = tried;
}

/* The mapping began with the page that holds @address. */
static void try_pages(struct search *search, const struct binary *binary, uint64_t address)
{
	for (uint64_t page = SMALLEST_PAGE; page <= LARGEST_PAGE; page *= 4)
		try_base(search, binary, address & ~(page - 1));
}

/* A listing has no segments, so these are the layouts that linkers make. */
static void try_listing(struct search *search, const struct binary *binary)
{
	try_base(search, binary, search->mapping->file_offset);
	try_base(search, binary, search->mapping->start);
	if (!binary->functions.count)
		return;
	/* Stubs, or with gold read-only data, may come before the first function. */
	uint64_t first = binary->functions.items[0].address;
	for (uint64_t before = 0; before <= LARGEST_PAGE && before <= first;
	     before += SMALLEST_PAGE)
		try_base(search, binary, (first - before) & ~(uint64_t)(SMALLEST_PAGE - 1));
}

static void try_binary(struct search *search, const struct binary *binary)
{
	const struct log_mapping *mapping = search->mapping;
	bool has_code_segment = false;
	ARRAY_EACH (segment, binary->segments) {
		if (!segment->executable)
			continue;
		has_code_segment = true;
		/* A separate debug file keeps the segments' addresses, but not their offsets. */
		if (!mapping->is_merged)
			try_base(search, binary,
				 mapping->file_offset - segment->file_offset + segment->address);
		if (mapping->is_merged ||
		    !binary_bytes(binary, segment->address, segment->memory_size))
			try_pages(search, binary, segment->address);
	}
	if (!has_code_segment)
		try_listing(search, binary);
}

enum of_status mapping_fit_find(struct trace_reading *reading, const struct log_mapping *mapping,
				const struct log_record *records, size_t count,
				struct mapping_fit *fit, struct of_error *err)
{
	struct module module = {mapping->path, .flags = mapping->is_merged ? MODULE_UNNAMED : 0};
	struct binding binding;
	TRY(binder_bind(&reading->catalog->binder, &module, EVIDENCE_STARTS, &binding, err));
	struct mapping_fit fits[BUILDS_PER_MODULE];
	for (size_t i = 0; i < BUILDS_PER_MODULE; i++) {
		struct search search = {mapping, records, count, {0}};
		if (binding.builds[i].binary)
			try_binary(&search, binding.builds[i].binary);
		fits[i] = search.best;
		binding.builds[i].agreed = fits[i].hits;
		binding.builds[i].disagreed = fits[i].addresses - fits[i].hits;
	}
	const struct build *trusted = binding_trusted(&binding);
	if (trusted) {
		*fit = fits[trusted - binding.builds];
		return OF_OK;
	}
	*fit = fits[!fits[0].binary || fits[1].hits > fits[0].hits];
	if (!fit->binary && mapping->is_merged)
		return FAIL(
			err, OF_E_USAGE,
			"%s: a merged log does not name its binary; give the instrumented build "
			"with -b",
			mapping->log);
	if (!fit->binary)
		return FAIL(
			err, OF_E_USAGE,
			"%s: the log holds addresses of %s, which is not here or has no symbols; "
			"give that instrumented build with -b, or its root directory with --root",
			mapping->log, mapping->path);
	return FAIL(err, OF_E_INPUT,
		    "%s: not the build that wrote %s: a function starts at only %zu of the "
		    "%zu logged addresses; give the instrumented build with -b, and carry the "
		    "result to another build with `orderfile merge` or `orderfile patch`",
		    fit->binary->path, mapping->log, fit->hits, fit->addresses);
}
