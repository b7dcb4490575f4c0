#include "sites/blocks.h"

#include <elf.h>
#include <stdlib.h>

#include "binary/block_map.h"

/* The blocks at one of the binary's functions or fragments. */
struct part {
	const struct basic_block *first;
	uint32_t count, function;
};

static void find_parts(const struct site_list *list, const struct block_map *map,
		       struct part *parts)
{
	for (uint32_t function = 0; function < list->binary->functions.count; function++) {
		if (!list->has_entry[function])
			continue;
		EACH_BLOCK (block, map, function) {
			struct part *part = block->size ? &parts[block->part] : NULL;
			if (part && !part->first)
				*part = (struct part){block, 0, function};
			/* Of the functions whose cold parts a linker has folded, the first has it.
			 */
			if (part && part->function == function)
				part->count = block - part->first + 1;
		}
	}
}

/* The unwinder cannot land on the first byte of a fragment, so clang starts that with a nop. */
static uint8_t bytes_never_run(const struct binary *binary, const struct basic_block *block)
{
	uint8_t nop = binary->machine == EM_X86_64 ? 1 : 4;
	bool starts_part = block->address == binary->functions.items[block->part].address;
	return block->flags & BLOCK_IS_LANDING_PAD && starts_part && block->size > nop ? nop : 0;
}

/* Moves the sites of @others, from *@next on, that lie before @address to the list. */
static enum of_status keep_until(struct site_list *list, const site_array *others, size_t *next,
				 uint64_t address, struct of_error *err)
{
	for (; *next < others->count && others->items[*next].address < address; ++*next)
		TRY(ARRAY_PUSH(list->sites, others->items[*next], err));
	return OF_OK;
}

static enum of_status add_block(struct site_list *list, const site_array *others, size_t *next,
				const struct basic_block *block, uint32_t function,
				struct of_error *err)
{
	uint8_t lead = bytes_never_run(list->binary, block);
	struct site site = {.address = block->address + lead,
			    .subject = function,
			    .guards_next_byte = block->size > lead + 1u};
	TRY(keep_until(list, others, next, site.address, err));
	if (list->sites.count && list->sites.items[list->sites.count - 1].address >= site.address)
		return OF_OK;
	if (*next < others->count && others->items[*next].address == site.address)
		site = others->items[(*next)++];
	if (site.subject == function) {
		site.kinds |= SITE_BLOCK;
		site.block_lead = lead;
		site.block_id = block->id;
		site.block_size = block->size;
	}
	return ARRAY_PUSH(list->sites, site, err);
}

/* A compiler's function is entered only at its start, and most never are. */
static void defer_inner_sites(struct site_list *list, const struct block_map *map)
{
	struct site *entry = NULL;
	ARRAY_EACH (site, list->sites) {
		if (site->kinds & SITE_ENTRY)
			entry = map->spans[site->subject].count ? site : NULL;
		else if (entry && site->subject == entry->subject)
			entry->dependents++;
		else
			entry = NULL;
	}
}

enum of_status sites_add_blocks(struct site_list *list, struct of_error *err)
{
	const struct binary *binary = list->binary;
	const struct warnings *warnings = list->options->warnings;
	SCOPED(block_map) struct block_map map = {0};
	TRY(block_map_read(&map, binary, err));
	struct of_error cause;
	if (block_map_require(&map, &cause) != OF_OK) {
		if (list->options->needs_block_map)
			return FAIL(err, OF_E_INPUT, "%s", cause.message);
		warnings_add(warnings, "only functions are recorded in %s", cause.message);
		return OF_OK;
	}
	if (map.mismatches)
		warnings_add(warnings,
			     "%s: the block map does not fit %zu of its functions, whose blocks "
			     "are not recorded",
			     binary->path, map.mismatches);
	AUTO_FREE struct part *parts = NULL;
	TRY(ALLOCATE(parts, binary->functions.count, err));
	find_parts(list, &map, parts);
	AUTO_FREE site_array others = list->sites;
	list->sites = (site_array){0};
	TRY(ARRAY_RESERVE(list->sites, others.count + map.blocks.count, err));
	size_t next = 0;
	for (const struct part *part = parts; part < parts + binary->functions.count; part++)
		for (uint32_t i = 0; i < part->count; i++)
			if (part->first[i].size)
				TRY(add_block(list, &others, &next, &part->first[i], part->function,
					      err));
	TRY(keep_until(list, &others, &next, UINT64_MAX, err));
	defer_inner_sites(list, &map);
	list->watched |= WATCHED_BLOCKS;
	return OF_OK;
}
