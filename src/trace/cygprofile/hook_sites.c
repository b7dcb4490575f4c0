#include "trace/cygprofile/hook_sites.h"

#include <elf.h>

#define START_OF_TEXT "linker_script_start_of_text"

enum {
	LONGEST_PROLOGUE = 512,
	LONGEST_CALL = 6,
	ROUNDING = 4,
};

static uint64_t find_start_of_text(const struct binary *binary)
{
	uint64_t marker = binary_find_marker(binary, START_OF_TEXT);
	if (marker != NO_ADDRESS)
		return marker;
	const struct name_use *use = binary_find_name(binary, START_OF_TEXT);
	if (use)
		return binary->functions.items[use->function].address;
	ARRAY_EACH (section, binary->sections)
		if (text_equals(section->name, ".text"))
			return section->address;
	return NO_ADDRESS;
}

enum of_status hook_sites_init(struct hook_sites *sites, const struct trace_reading *reading,
			       struct of_error *err)
{
	sites->binary = reading->binary;
	if (!sites->binary)
		return FAIL(err, OF_E_USAGE,
			    "%s: an offset dump does not name its binary; give the instrumented "
			    "build with -b",
			    reading->files[0].path);
	sites->start_of_text = find_start_of_text(sites->binary);
	if (sites->start_of_text == NO_ADDRESS)
		return FAIL(err, OF_E_INPUT,
			    "%s: has neither " START_OF_TEXT " nor a .text section, from which the "
			    "offsets in %s count; give the instrumented ELF file with -b",
			    sites->binary->path, reading->source);
	return OF_OK;
}

void hook_sites_deinit(struct hook_sites *sites)
{
	id_table_deinit(&sites->seen_offsets);
	id_table_deinit(&sites->seen_functions);
}

uint64_t hook_sites_address(const struct hook_sites *sites, uint64_t offset)
{
	return binary_code_address(sites->binary, sites->start_of_text + offset);
}

/* @end points past at least LONGEST_CALL bytes of code. */
static bool ends_with_call(unsigned machine, const uint8_t *end)
{
	if (machine == EM_AARCH64)
		return (end[-1] & 0xfc) == 0x94 || (end[-1] == 0xd6 && end[-2] == 0x3f);
	bool is_indirect = (end[-6] == 0xff && (end[-5] & 0x38) == 0x10) ||
			   (end[-2] == 0xff && (end[-1] & 0xf8) == 0xd0);
	return end[-5] == 0xe8 || is_indirect;
}

/* The end of the code before @offset, or NULL if it cannot be read or decoded. */
static const uint8_t *code_before(const struct hook_sites *sites, uint64_t offset)
{
	unsigned machine = sites->binary->machine;
	if (machine != EM_X86_64 && machine != EM_386 && machine != EM_AARCH64)
		return NULL;
	uint64_t address = hook_sites_address(sites, offset);
	const uint8_t *code = binary_bytes(sites->binary, address - LONGEST_CALL, LONGEST_CALL);
	return code ? code + LONGEST_CALL : NULL;
}

bool hook_sites_is_certain(const struct hook_sites *sites, uint64_t offset)
{
	const uint8_t *end = code_before(sites, offset);
	return end && ends_with_call(sites->binary->machine, end);
}

static enum of_status add_if_new(struct id_table *table, uint64_t key, bool *is_new,
				 struct of_error *err)
{
	uint32_t known = table->count, id;
	TRY(id_table_add(table, &key, sizeof key, &id, err));
	*is_new = id == known;
	return OF_OK;
}

enum of_status hook_sites_note(struct hook_sites *sites, uint64_t offset, bool is_rounded,
			       struct of_error *err)
{
	bool is_new;
	TRY(add_if_new(&sites->seen_offsets, offset / ROUNDING, &is_new, err));
	if (!is_new)
		return OF_OK;
	sites->count++;
	uint64_t address = hook_sites_address(sites, offset);
	uint32_t function = binary_find_address(sites->binary, address);
	if (function == NO_INDEX) {
		sites->outside++;
		return OF_OK;
	}
	TRY(add_if_new(&sites->seen_functions, function, &is_new, err));
	uint64_t depth = address - sites->binary->functions.items[function].address;
	sites->misplaced += !is_new || depth > LONGEST_PROLOGUE;
	if (!is_rounded && code_before(sites, offset)) {
		sites->checked++;
		sites->after_call += hook_sites_is_certain(sites, offset);
	}
	return OF_OK;
}

enum of_status hook_sites_judge(const struct hook_sites *sites, const struct trace_reading *reading,
				struct of_error *err)
{
	size_t odd = sites->outside + sites->misplaced;
	size_t without_call = sites->checked - sites->after_call;
	bool follows_calls = 4 * sites->after_call >= 3 * sites->count;
	bool is_plausible = 4 * odd <= sites->count && 50 * sites->misplaced <= sites->count;
	if (without_call + sites->outside > odd)
		odd = without_call + sites->outside;
	if (!follows_calls && !is_plausible)
		return FAIL(
			err, OF_E_INPUT,
			"%s: not the build that wrote %s: %zu of the %zu offsets are not where a "
			"function calls the hook; give the instrumented build with -b",
			sites->binary->path, reading->source, odd, sites->count);
	if (odd)
		warnings_add(reading->warnings,
			     "%s: %zu of the %zu offsets in %s are not where a function calls the "
			     "hook; check that this is the build that was run",
			     sites->binary->path, odd, sites->count, reading->source);
	return OF_OK;
}
