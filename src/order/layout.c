#include "order/layout.h"

#include <stdlib.h>

#include "base/text.h"

static enum of_status allocate(struct layout *layout, const struct binary *binary,
			       struct of_error *err)
{
	layout->binary = binary;
	TRY(ALLOCATE(layout->addresses, binary->functions.count, err));
	TRY(ALLOCATE(layout->sizes, binary->functions.count, err));
	return ALLOCATE(layout->sequence, binary->functions.count, err);
}

enum of_status layout_as_linked(struct layout *layout, const struct binary *binary,
				struct of_error *err)
{
	TRY(allocate(layout, binary, err));
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		layout->addresses[i] = binary->functions.items[i].address;
		layout->sizes[i] = layout_size(&binary->functions.items[i]);
		layout->sequence[i] = i;
	}
	return OF_OK;
}

/* The input sections of one output section. Linkers order within such a section, never across two.
 */
struct region {
	uint32_t first, end; /* sections */
	uint64_t address;
	bool takes_order;
	uint32_t listed; /* how many of its sections the order names */
};

typedef ARRAY(struct region) region_array;

static uint64_t address_of(const struct sections *sections, uint32_t section)
{
	return sections->binary->functions.items[sections->list.items[section].first].address;
}

static uint32_t first_section_from(const struct sections *sections, uint64_t address)
{
	return FIRST_WHERE(i, sections->code_count, address_of(sections, i) >= address);
}

static int by_address(const void *left, const void *right)
{
	const struct section *a = left, *b = right;
	return COMPARE(a->address, b->address);
}

static enum of_status find_regions(const struct sections *sections, region_array *regions,
				   struct of_error *err)
{
	AUTO_FREE ARRAY(struct section) code = {0};
	ARRAY_EACH (output, sections->binary->sections)
		if (output->executable && output->size)
			TRY(ARRAY_PUSH(code, *output, err));
	ARRAY_SORT(code, by_address);
	size_t next = 0;
	for (uint32_t section = 0; section < sections->code_count;) {
		uint64_t address = address_of(sections, section);
		while (next < code.count && code.items[next].address <= address)
			next++;
		const struct section *output = next ? &code.items[next - 1] : NULL;
		struct region region = {
			.first = section,
			.end = next < code.count
				       ? first_section_from(sections, code.items[next].address)
				       : sections->code_count,
			.address = output ? output->address : address,
			.takes_order = !output || text_after(output->name, ".text")};
		TRY(ARRAY_PUSH(*regions, region, err));
		section = region.end;
	}
	return OF_OK;
}

static struct region *region_of(const region_array *regions, uint32_t section)
{
	return &regions->items[FIRST_WHERE(i, regions->count - 1, regions->items[i].end > section)];
}

struct linking {
	const struct sections *sections;
	struct layout *layout;
	region_array regions;
	uint32_t
		*listed_sections; /* each region's, in order, from the index of its first section */
	bool *is_listed;	  /* by section */
	uint64_t cursor;
	size_t placed; /* functions */
};

static void linking_deinit(struct linking *linking)
{
	free(linking->regions.items);
	free(linking->listed_sections);
	free(linking->is_listed);
}

static void list_section(struct linking *linking, uint32_t function)
{
	const struct sections *sections = linking->sections;
	uint32_t section = sections->section_of[function];
	struct region *region = region_of(&linking->regions, section);
	if (linking->is_listed[section] ||
	    !sections_can_move(sections, function, sections->linker->moves_by_symbol) ||
	    !region->takes_order)
		return;
	linking->is_listed[section] = true;
	linking->listed_sections[region->first + region->listed++] = section;
}

static enum of_status list_sections(struct linking *linking, const index_array *order,
				    struct of_error *err)
{
	const struct sections *sections = linking->sections;
	AUTO_FREE bool *seen = NULL;
	TRY(ALLOCATE(seen, sections->binary->functions.count, err));
	ARRAY_EACH (function, *order) {
		for (uint32_t i = sections->first_namesake[*function]; i != NO_INDEX && !seen[i];
		     i = sections->next_namesake[i]) {
			seen[i] = true;
			list_section(linking, i);
		}
	}
	return OF_OK;
}

/* Puts a section at the cursor. */
static void put_section(struct linking *linking, uint32_t index)
{
	const struct input_section *section = &linking->sections->list.items[index];
	const struct function *functions = linking->sections->binary->functions.items;
	uint64_t shift = linking->cursor - functions[section->first].address;
	for (uint32_t i = section->first; i < section->first + section->count; i++) {
		linking->layout->addresses[i] = functions[i].address + shift;
		linking->layout->sizes[i] = layout_size(&functions[i]);
		linking->layout->sequence[linking->placed++] = i;
	}
	linking->cursor += section->size;
}

static void keep_region(struct linking *linking, const struct region *region)
{
	uint64_t shift = linking->cursor - region->address;
	for (uint32_t section = region->first; section < region->end; section++) {
		linking->cursor = address_of(linking->sections, section) + shift;
		put_section(linking, section);
	}
}

static void order_region(struct linking *linking, const struct region *region)
{
	const struct input_section *sections = linking->sections->list.items;
	for (uint32_t i = 0; i < region->listed; i++) {
		uint32_t section = linking->listed_sections[region->first + i];
		linking->cursor = align_up(linking->cursor, sections[section].alignment);
		put_section(linking, section);
	}
	linking->cursor += address_of(linking->sections, region->first) - region->address;
	for (uint32_t section = region->first; section < region->end; section++) {
		if (section != region->first)
			linking->cursor += sections[section].lead;
		if (linking->is_listed[section])
			continue;
		linking->cursor = align_up(linking->cursor, sections[section].alignment);
		put_section(linking, section);
	}
}

enum of_status layout_predict(struct layout *layout, const struct sections *sections,
			      const index_array *order, struct of_error *err)
{
	TRY(allocate(layout, sections->binary, err));
	SCOPED(linking) struct linking linking = {.sections = sections, .layout = layout};
	TRY(find_regions(sections, &linking.regions, err));
	if (linking.regions.count == 0)
		return OF_OK;
	TRY(ALLOCATE(linking.listed_sections, sections->code_count, err));
	TRY(ALLOCATE(linking.is_listed, sections->code_count, err));
	TRY(list_sections(&linking, order, err));
	ARRAY_EACH (region, linking.regions) {
		if (linking.cursor < region->address)
			linking.cursor = region->address;
		if (region->listed)
			order_region(&linking, region);
		else
			keep_region(&linking, region);
	}
	return OF_OK;
}

void layout_deinit(struct layout *layout)
{
	free(layout->addresses);
	free(layout->sizes);
	free(layout->sequence);
}
