#include "binary/dwarf/debug_sections.h"

#include <dwarf.h>
#include <stdio.h>

#include "binary/elf_section.h"

static const char *const names[DEBUG_SECTION_COUNT] = {
	[DEBUG_NONE] = "",
	[DEBUG_INFO] = ".debug_info",
	[DEBUG_ABBREV] = ".debug_abbrev",
	[DEBUG_STR] = ".debug_str",
	[DEBUG_STR_OFFSETS] = ".debug_str_offsets",
	[DEBUG_ADDR] = ".debug_addr",
	[DEBUG_LINE] = ".debug_line",
	[DEBUG_LINE_STR] = ".debug_line_str",
	[DEBUG_RANGES] = ".debug_ranges",
	[DEBUG_RNGLISTS] = ".debug_rnglists",
};

struct cursor debug_sections_read(struct debug_sections *sections, enum debug_section which)
{
	struct section_content *content = &sections->content[which];
	if (sections->found[which] && !content->bytes) {
		if (unpack_section(sections->elf, sections->found[which], &sections->arena, content,
				   NULL) != OF_OK)
			sections->ran_out_of_memory = true;
		else if (!content->bytes)
			sections->damaged = names[which];
		if (!content->bytes)
			sections->found[which] = NULL;
	}
	return (struct cursor){sections->elf, content->bytes, content->size};
}

static Dwarf_Unsigned size_of(const struct debug_sections *sections, size_t index)
{
	return sections->found[index] ? unpacked_size(sections->elf, sections->found[index]) : 0;
}

static bool is_big_endian(const struct debug_sections *sections)
{
	return elf_getident(sections->elf, NULL)[EI_DATA] == ELFDATA2MSB;
}

static Dwarf_Small pointer_size(void *object)
{
	return gelf_getclass(((struct debug_sections *)object)->elf) == ELFCLASS32 ? 4 : 8;
}

static Dwarf_Unsigned section_count(void *object)
{
	(void)object;
	return DEBUG_SECTION_COUNT;
}

#if LIBDWARF_IS_OLD
typedef Dwarf_Half section_number;
#else
typedef Dwarf_Unsigned section_number;
#endif

static int load(void *object, section_number index, Dwarf_Small **bytes, int *error)
{
	/* libdwarf does not write to a section that needs no relocation. */
	*bytes = (Dwarf_Small *)debug_sections_read(object, index).at;
	*error = DW_DLE_ELF_SECT_ERR;
	return *bytes ? DW_DLV_OK : DW_DLV_ERROR;
}

#if LIBDWARF_IS_OLD
static int describe(void *object, section_number index, Dwarf_Obj_Access_Section *out, int *error)
{
	Dwarf_Unsigned size = size_of(object, index);
	*out = (Dwarf_Obj_Access_Section){
		.name = size ? names[index] : "", .type = SHT_PROGBITS, .size = size};
	*error = 0;
	return DW_DLV_OK;
}

static Dwarf_Endianness byte_order(void *object)
{
	return is_big_endian(object) ? DW_OBJECT_MSB : DW_OBJECT_LSB;
}

static const Dwarf_Obj_Access_Methods methods = {
	.get_section_info = describe,
	.get_byte_order = byte_order,
	.get_length_size = pointer_size,
	.get_pointer_size = pointer_size,
	.get_section_count = section_count,
	.load_section = load,
};
#else
static int describe(void *object, section_number index, Dwarf_Obj_Access_Section_a *out, int *error)
{
	Dwarf_Unsigned size = size_of(object, index);
	*out = (Dwarf_Obj_Access_Section_a){
		.as_name = size ? names[index] : "", .as_type = SHT_PROGBITS, .as_size = size};
	*error = 0;
	return DW_DLV_OK;
}

static Dwarf_Small byte_order(void *object)
{
	return is_big_endian(object) ? DW_END_big : DW_END_little;
}

/* libdwarf takes any size or count above this for damage. */
static Dwarf_Unsigned file_size(void *object)
{
	size_t packed = 0;
	elf_rawfile(((struct debug_sections *)object)->elf, &packed);
	Dwarf_Unsigned size = packed;
	for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++)
		size += size_of(object, i);
	return size;
}

static const Dwarf_Obj_Access_Methods_a methods = {
	.om_get_section_info = describe,
	.om_get_byte_order = byte_order,
	.om_get_length_size = pointer_size,
	.om_get_pointer_size = pointer_size,
	.om_get_filesize = file_size,
	.om_get_section_count = section_count,
	.om_load_section = load,
};
#endif

void debug_sections_init(struct debug_sections *sections, Elf *elf)
{
	sections->elf = elf;
	sections->access = (libdwarf_access){sections, &methods};
	for (size_t i = DEBUG_INFO; i < DEBUG_SECTION_COUNT; i++) {
		char gnu_name[32];
		snprintf(gnu_name, sizeof gnu_name, ".z%s", names[i] + 1);
		GElf_Shdr header;
		Elf_Scn *section = elf_section_find(elf, names[i], &header)
					   ?: elf_section_find(elf, gnu_name, &header);
		if (section && unpacked_size(elf, section))
			sections->found[i] = section;
		else if (section && header.sh_size)
			sections->damaged = names[i];
	}
}

void debug_sections_deinit(struct debug_sections *sections)
{
	arena_deinit(&sections->arena);
}
