#include "binary/source_lines.h"

#include <stdlib.h>

#include "binary/dwarf/locator.h"
#include "binary/elf_section.h"

/* ELFCOMPRESS_ZSTD, which elf.h has only since glibc 2.37. */
enum {
	COMPRESSED_WITH_ZSTD = 2
};

static void locator_deinit(struct locator *locator)
{
	file_names_deinit(&locator->files);
	debug_info_deinit(&locator->info);
	free(locator->evidence);
	free(locator->ranges.items);
}

static enum of_status read_units(struct locator *locator, struct of_error *err)
{
	while (!locator->info.ran_out_of_memory) {
		AUTO(entry) Dwarf_Die unit = debug_info_next_unit(&locator->info);
		if (!unit)
			break;
		TRY(locate_by_definitions(locator, unit, err));
		TRY(locate_by_line_rows(locator, unit, err));
	}
	return locator->info.ran_out_of_memory ? FAIL_NO_MEMORY(err) : OF_OK;
}

static bool uses_zstd(Elf *elf)
{
	GElf_Shdr header;
	GElf_Chdr compression;
	return gelf_getchdr(elf_section_find(elf, ".debug_info", &header), &compression) &&
	       compression.ch_type == COMPRESSED_WITH_ZSTD;
}

static void warn_of_damage(const struct debug_info *info, const struct warnings *warnings)
{
	if (LIBDWARF_IS_OLD && uses_zstd(info->elf))
		warnings_add(
			warnings,
			"%s: no source lines, since this libdwarf cannot unpack zstd; use a copy "
			"made with `objcopy --compress-debug-sections=zlib`, or build orderfile "
			"with libdwarf 2",
			info->path);
	else if (*info->damage)
		warnings_add(warnings,
			     "%s: some debug information cannot be read, so source lines may be "
			     "missing (%s)",
			     info->path, info->damage);
}

const char *source_lines_path(const struct binary *binary)
{
	if (binary->debug_elf && elf_has_dwarf(binary->debug_elf))
		return binary->debug_path;
	return binary->elf && elf_has_dwarf(binary->elf) ? binary->path : NULL;
}

enum of_status source_lines_read(const struct binary *binary, struct arena *arena,
				 const struct warnings *warnings,
				 const struct source_position **out, struct of_error *err)
{
	SCOPED(locator) struct locator locator = {.binary = binary};
	locator.files = (struct file_names){.arena = arena};
	TRY(ARENA_ALLOCATE(arena, locator.positions, binary->functions.count, err));
	const char *path = source_lines_path(binary);
	if (path) {
		TRY(ALLOCATE(locator.evidence, binary->functions.count, err));
		TRY(debug_info_open(&locator.info, path, err));
		TRY(read_units(&locator, err));
		warn_of_damage(&locator.info, warnings);
	}
	*out = locator.positions;
	return OF_OK;
}
