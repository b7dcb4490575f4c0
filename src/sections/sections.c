#include "sections/sections.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/text.h"
#include "binary/elf_section.h"
#include "sections/initialisers.h"
#include "sections/map_evidence.h"
#include "sections/object_code.h"
#include "sections/ranges.h"
#include "sections/toolchain.h"

enum {
	LARGEST_USUAL_ALIGNMENT_BITS = 12,
	ALIGNMENT_SAMPLES = 4096,
};

static uint64_t end_of(const struct function *function)
{
	return function->address + layout_size(function);
}

/* The alignment that accounts for the most gaps between neighbours. */
static uint64_t usual_alignment(const struct binary *binary)
{
	size_t explained[LARGEST_USUAL_ALIGNMENT_BITS + 1] = {0};
	const struct function *functions = binary->functions.items;
	size_t count = binary->functions.count;
	for (size_t i = 1; i < count; i += count / ALIGNMENT_SAMPLES + 1) {
		uint64_t end = end_of(&functions[i - 1]), address = functions[i].address;
		for (unsigned bits = 0; bits < COUNT_OF(explained) && address % (1u << bits) == 0;
		     bits++)
			explained[bits] += align_up(end, 1u << bits) == address;
	}
	unsigned best = 0;
	for (unsigned bits = 1; bits < COUNT_OF(explained); bits++)
		if (explained[bits] > explained[best])
			best = bits;
	return 1u << best;
}

/* An alignment divides the address and exceeds the padding. Between those, it is the usual one. */
static void infer_alignment(struct input_section *section, uint64_t address, uint64_t gap,
			    uint64_t usual)
{
	uint64_t most = address ? address & -address : usual;
	section->alignment = usual < most ? usual : most;
	if (gap >= most || gap >> LARGEST_USUAL_ALIGNMENT_BITS)
		section->lead = gap < UINT32_MAX ? gap & -section->alignment : 0;
	else
		while (section->alignment <= gap)
			section->alignment *= 2;
}

/* Groups the functions into sections. One that starts inside another has no section of its own. */
static enum of_status group_functions(struct sections *sections, const struct facts *facts,
				      struct of_error *err)
{
	const struct binary *binary = sections->binary;
	const struct function *functions = binary->functions.items;
	uint64_t usual = usual_alignment(binary), end = 0;
	TRY(ARRAY_RESERVE(sections->list, binary->functions.count, err));
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		uint64_t address = functions[i].address;
		bool continues = i && ((functions[i - 1].size && address < end) ||
				       (facts->rows[i] && facts->rows[i] == facts->rows[i - 1]));
		if (!continues) {
			struct input_section section = {.origin = facts->rows[i], .first = i};
			infer_alignment(&section, address, i && address > end ? address - end : 0,
					usual);
			TRY(ARRAY_PUSH(sections->list, section, err));
			end = address;
		}
		struct input_section *section = &sections->list.items[sections->list.count - 1];
		end = MAX(end, end_of(&functions[i]));
		section->count++;
		section->size = end - functions[section->first].address;
		sections->section_of[i] = sections->list.count - 1;
	}
	sections->code_count = sections->list.count;
	return OF_OK;
}

/* For a section whose name is known. */
static enum section_kind kind_by_name(const struct sections *sections,
				      const struct input_section *section)
{
	const struct binary *binary = sections->binary;
	const struct map_row *row = section->origin;
	if (text_after(row->name, ".ltext"))
		return SECTION_LARGE_MODEL;
	if (!text_equals(row->name, ".text") && !text_after(row->name, ".text."))
		return SECTION_PINNED;
	size_t wholes = 0;
	for (uint32_t i = section->first; i < section->first + section->count; i++) {
		if (section_is_named_after(row->name, binary, &binary->functions.items[i]))
			return SECTION_OWN;
		wholes += binary->functions.items[i].parent - section->first >= section->count;
	}
	if (text_equals(row->name, ".text.startup"))
		return SECTION_INITIALISERS;
	/* A binary made from a trace lacks the functions that did not run, so look for room too. */
	if (wholes > 1 || (!binary->elf && row->size > section->size))
		return SECTION_SHARED;
	return row->name_id != NO_INDEX && sections->map->name_counts.items[row->name_id] == 1
		       ? SECTION_OWN
		       : SECTION_UNNAMED;
}

/* A function may only be named like a linker's stub. Then its section is named after it. */
static bool holds_stub(const struct binary *binary, const struct input_section *section)
{
	const struct function *first = &binary->functions.items[section->first];
	return first->kind == CODE_STUB && section->count == 1 &&
	       !(section->origin && section->origin->name &&
		 section_is_named_after(section->origin->name, binary, first));
}

static void classify(const struct sections *sections, struct input_section *section, uint8_t flags)
{
	const struct function *first = &sections->binary->functions.items[section->first];
	section->is_known = section->origin || flags & FACT_CLANG_INITIALISER;
	section->is_toolchain =
		flags & FACT_TOOLCHAIN || (!section->is_known && flags & GUESS_TOOLCHAIN);
	if (flags & FACT_GO)
		section->kind = SECTION_GO;
	else if (holds_stub(sections->binary, section))
		section->kind = SECTION_STUBS;
	else if (section->origin && section->origin->name)
		section->kind = kind_by_name(sections, section);
	else if (flags & FACT_CLANG_INITIALISER ||
		 (flags & GUESS_INITIALISER && !section->origin && !section->is_toolchain))
		section->kind = SECTION_INITIALISERS;
	else /* a label comes from assembly */
		section->kind =
			section->origin || section->is_toolchain || first->kind == CODE_LABEL
				? SECTION_SHARED
				: SECTION_OWN;
}

static void mark_large_model(struct sections *sections, const struct facts *facts)
{
	ARRAY_EACH (output, sections->binary->sections) {
		if (!output->executable || !text_after(output->name, ".ltext"))
			continue;
		struct index_span span = facts_span(facts, output->address, output->size);
		for (uint32_t i = span.first; i < span.first + span.count; i++) {
			struct input_section *section =
				&sections->list.items[sections->section_of[i]];
			section->kind = SECTION_LARGE_MODEL;
			section->is_known = true;
		}
	}
}

static void find_namesakes(struct sections *sections)
{
	const struct binary *binary = sections->binary;
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		sections->first_namesake[i] = i;
		sections->next_namesake[i] = NO_INDEX;
	}
	for (size_t i = 0; i < binary->use_count; i++) {
		const struct name_use *use = &binary->uses[i];
		uint32_t first = use->function, last = first;
		if (!binary_next_use(binary, use) || sections->first_namesake[first] != first ||
		    sections->next_namesake[first] != NO_INDEX)
			continue;
		while ((use = binary_next_use(binary, use))) {
			uint32_t other = use->function;
			if (other == last || sections->first_namesake[other] != other ||
			    sections->next_namesake[other] != NO_INDEX)
				continue;
			sections->first_namesake[other] = first;
			sections->next_namesake[last] = other;
			last = other;
		}
	}
}

static uint32_t find_entry_point(const struct binary *binary)
{
	GElf_Ehdr header;
	bool has_header = binary->elf && gelf_getehdr(binary->elf, &header);
	for (const struct name_use *use = binary_find_name(binary, "_start"); use;
	     use = binary_next_use(binary, use))
		if (!has_header || binary->functions.items[use->function].address ==
					   binary_code_address(binary, header.e_entry))
			return use->function;
	return NO_INDEX;
}

static enum of_status gather_facts(struct facts *facts, const struct section_evidence *evidence,
				   bool *is_constructor, struct of_error *err)
{
	facts_from_init_array(facts, is_constructor);
	TRY(facts_from_go(facts, err));
	if (evidence->map) {
		facts_from_map(facts, evidence->map, evidence->map_binary);
		return OF_OK;
	}
	TRY(facts_from_toolchain(facts, evidence->reads_rare_libraries, err));
	struct object_search search = {facts, .skips_function_sections = true};
	if (evidence->objects)
		TRY(evidence->objects->search(evidence->objects->context, &search, err));
	return evidence->reads_debug_information ? facts_from_debug_information(facts, err) : OF_OK;
}

static enum of_status add_data(struct sections *sections, struct of_error *err)
{
	ARRAY_EACH (row, sections->map->data) {
		struct input_section section = {
			.origin = row, .size = row->size, .kind = SECTION_DATA, .is_known = true};
		TRY(ARRAY_PUSH(sections->list, section, err));
	}
	return OF_OK;
}

enum of_status sections_init(struct sections *sections, const struct binary *binary,
			     const struct section_evidence *evidence, struct of_error *err)
{
	static const struct section_evidence nothing;
	evidence = evidence ? evidence : &nothing;
	size_t count = binary->functions.count;
	sections->binary = binary;
	sections->map = evidence->map;
	sections->linker = evidence->map ? evidence->map->linker : linker_of_binary(binary);
	sections->entry_point = find_entry_point(binary);
	TRY(ARENA_ALLOCATE(&sections->arena, sections->section_of, count, err));
	TRY(ARENA_ALLOCATE(&sections->arena, sections->is_constructor, count, err));
	TRY(ARENA_ALLOCATE(&sections->arena, sections->first_namesake, count, err));
	TRY(ARENA_ALLOCATE(&sections->arena, sections->next_namesake, count, err));
	find_namesakes(sections);

	AUTO_FREE const struct map_row **rows = NULL;
	AUTO_FREE uint8_t *flags = NULL;
	TRY(ALLOCATE(rows, count, err));
	TRY(ALLOCATE(flags, count, err));
	struct facts facts = {binary, &sections->arena, rows, flags};
	TRY(gather_facts(&facts, evidence, sections->is_constructor, err));
	TRY(group_functions(sections, &facts, err));
	ARRAY_EACH (section, sections->list)
		classify(sections, section, flags[section->first]);
	mark_large_model(sections, &facts);
	return sections->map ? add_data(sections, err) : OF_OK;
}

void sections_deinit(struct sections *sections)
{
	free(sections->list.items);
	arena_deinit(&sections->arena);
}

bool sections_can_move(const struct sections *sections, uint32_t function, bool by_symbol)
{
	enum section_kind kind = section_of(sections, function)->kind;
	/* `_start` is moved by the name of its object, with the little else that is in there. */
	if (function == sections->entry_point &&
	    (kind == SECTION_SHARED || kind == SECTION_UNNAMED))
		return true;
	return kind == SECTION_OWN || kind == SECTION_INITIALISERS ||
	       (kind == SECTION_UNNAMED && by_symbol);
}

const struct obstacle *section_obstacle(enum section_kind kind)
{
	static const struct obstacle go = GO_OBSTACLE, large = LARGE_MODEL_OBSTACLE,
				     shared = SHARED_SECTION_OBSTACLE;
	if (kind == SECTION_GO)
		return &go;
	return kind == SECTION_LARGE_MODEL ? &large : kind == SECTION_SHARED ? &shared : NULL;
}
