#include "binary/dwarf/debug_info.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "binary/dwarf/range_tables.h"
#include "binary/dwarf/shared_file.h"
#include "binary/elf_section.h"

#if LIBDWARF_IS_OLD
#define close_dwarf(info) dwarf_object_finish((info)->dwarf, &(info)->error)
#define free_ranges dwarf_ranges_dealloc
#else
#define close_dwarf(info) dwarf_object_finish((info)->dwarf)
#define free_ranges dwarf_dealloc_ranges
#endif

static Elf *elf_with_dwarf(const struct binary *binary)
{
	if (binary->debug_elf && elf_has_dwarf(binary->debug_elf))
		return binary->debug_elf;
	return binary->elf && elf_has_dwarf(binary->elf) ? binary->elf : NULL;
}

const char *debug_info_path(const struct binary *binary)
{
	Elf *elf = elf_with_dwarf(binary);
	return !elf ? NULL : elf == binary->elf ? binary->path : binary->debug_path;
}

static void open_sections(struct debug_info *info, Elf *elf)
{
	struct debug_sections *sections = &info->sections;
	debug_sections_init(sections, elf);
	if (LIBDWARF_IS_OLD &&
	    !range_tables_are_sound(debug_sections_read(sections, DEBUG_RNGLISTS))) {
		debug_info_note_damage(info, ".debug_rnglists is damaged");
		sections->found[DEBUG_RNGLISTS] = NULL;
	}
	Dwarf_Debug dwarf = NULL;
	if (debug_info_found(info, dwarf_object_init_b(&sections->access, NULL, NULL,
						       DW_GROUPNUMBER_ANY, &dwarf, &info->error)))
		info->dwarf = dwarf;
}

static enum of_status open_shared(struct debug_info *info, const struct binary *binary,
				  struct of_error *err)
{
	struct shared_file file;
	enum of_status status =
		shared_file_open(binary, info->sections.elf, info->path, &file, err);
	if (status == OF_OK && file.elf)
		status = ALLOCATE(info->shared, 1, err);
	if (!info->shared) {
		elf_end(file.elf);
		info->missing_link = file.link;
		return status;
	}
	*info->shared = (struct debug_info){.path = file.link, .owner = info};
	open_sections(info->shared, file.elf);
	/* libdwarf then takes strings from it. References to its entries are followed here. */
	if (info->dwarf && info->shared->dwarf)
		debug_info_found(
			info, dwarf_set_tied_dbg(info->dwarf, info->shared->dwarf, &info->error));
	return OF_OK;
}

enum of_status debug_info_open(struct debug_info *info, const struct binary *binary,
			       struct of_error *err)
{
	info->path = debug_info_path(binary);
	open_sections(info, elf_with_dwarf(binary));
	return open_shared(info, binary, err);
}

void debug_info_deinit(struct debug_info *info)
{
	if (info->dwarf)
		close_dwarf(info);
	debug_sections_deinit(&info->sections);
	if (!info->shared)
		return;
	debug_info_deinit(info->shared);
	elf_end(info->shared->sections.elf);
	free(info->shared);
}

void debug_info_note_damage(struct debug_info *info, const char *what)
{
	if (!*info->damage)
		snprintf(info->damage, sizeof info->damage, "%s", what);
}

bool debug_info_found(struct debug_info *info, int result)
{
	if (result != DW_DLV_ERROR)
		return result == DW_DLV_OK;
	Dwarf_Unsigned number = dwarf_errno(info->error);
	info->ran_out_of_memory |= number == DW_DLE_ALLOC_FAIL || number == DW_DLE_MAF;
	debug_info_note_damage(info, dwarf_errmsg(info->error));
	dwarf_dealloc(info->dwarf, TAKE(info->error), DW_DLA_ERROR);
	return false;
}

bool debug_info_is_incomplete(const struct debug_info *info)
{
	return *info->damage || info->sections.damaged || info->missing_link ||
	       (info->shared && debug_info_is_incomplete(info->shared));
}

enum of_status debug_info_conclude(const struct debug_info *info, const char *what,
				   const struct warnings *warnings, struct of_error *err)
{
	if (info->ran_out_of_memory || info->sections.ran_out_of_memory)
		return FAIL_NO_MEMORY(err);
	if (info->missing_link)
		warnings_add(warnings,
			     "%s: part of its debug information is in %s, which was not found, so "
			     "%s may be missing; put that file beside it",
			     info->path, info->missing_link, what);
	else if (info->sections.damaged || *info->damage)
		warnings_add(
			warnings,
			"%s: some debug information cannot be read, so %s may be missing (%s%s)",
			info->path, what, info->sections.damaged ?: info->damage,
			info->sections.damaged ? " is " UNPACK_FAILURE : "");
	return info->shared ? debug_info_conclude(info->shared, what, warnings, err) : OF_OK;
}

void entry_free_at(Dwarf_Die *entry)
{
	if (*entry)
		dwarf_dealloc_die(*entry);
}

static void attribute_free_at(Dwarf_Attribute *attribute)
{
	if (*attribute)
		dwarf_dealloc_attribute(*attribute);
}

Dwarf_Die debug_info_next_unit(struct debug_info *info)
{
	Dwarf_Unsigned length, type_offset, next;
	Dwarf_Half version, address_size, length_size, extension_size, type;
	Dwarf_Off abbreviations;
	Dwarf_Sig8 signature;
	while (info->dwarf && !info->ran_out_of_memory &&
	       debug_info_found(info,
				dwarf_next_cu_header_d(info->dwarf, true, &length, &version,
						       &abbreviations, &address_size, &length_size,
						       &extension_size, &signature, &type_offset,
						       &next, &type, &info->error))) {
		Dwarf_Die unit;
		if (type != DW_UT_type &&
		    debug_info_found(
			    info, dwarf_siblingof_b(info->dwarf, NULL, true, &unit, &info->error)))
			return unit;
	}
	return NULL;
}

unsigned entry_version(Dwarf_Die entry)
{
	Dwarf_Half version = 0, offset_size;
	dwarf_get_version_of_die(entry, &version, &offset_size);
	return version;
}

unsigned entry_tag(struct debug_info *info, Dwarf_Die entry)
{
	Dwarf_Half tag;
	return debug_info_found(info, dwarf_tag(entry, &tag, &info->error)) ? tag : 0;
}

bool entry_has(struct debug_info *info, Dwarf_Die entry, unsigned attribute)
{
	Dwarf_Bool has;
	return debug_info_found(info, dwarf_hasattr(entry, attribute, &has, &info->error)) && has;
}

static bool find_attribute(struct debug_info *info, Dwarf_Die entry, unsigned name,
			   Dwarf_Attribute *out, Dwarf_Half *form)
{
	return debug_info_found(info, dwarf_attr(entry, name, out, &info->error)) &&
	       debug_info_found(info, dwarf_whatform(*out, form, &info->error));
}

const char *entry_text(struct debug_info *info, Dwarf_Die entry, unsigned attribute)
{
	AUTO(attribute) Dwarf_Attribute value = NULL;
	Dwarf_Half form;
	char *text;
	if (!find_attribute(info, entry, attribute, &value, &form) ||
	    !debug_info_found(info, dwarf_formstring(value, &text, &info->error)))
		return NULL;
	return text_after(text, LIBDWARF_PLACEHOLDER) ? NULL : text;
}

static bool read_number(struct debug_info *info, Dwarf_Attribute value, Dwarf_Half form,
			uint64_t *out)
{
	Dwarf_Unsigned number = 0;
	Dwarf_Signed signed_number = 0;
	int result;
	if (form == DW_FORM_sec_offset)
		result = dwarf_global_formref(value, &number, &info->error);
	else if (form == DW_FORM_implicit_const || form == DW_FORM_sdata)
		result = dwarf_formsdata(value, &signed_number, &info->error);
	else
		result = dwarf_formudata(value, &number, &info->error);
	*out = number | (uint64_t)signed_number;
	return debug_info_found(info, result);
}

bool entry_number(struct debug_info *info, Dwarf_Die entry, unsigned attribute, uint64_t *out)
{
	AUTO(attribute) Dwarf_Attribute value = NULL;
	Dwarf_Half form;
	return find_attribute(info, entry, attribute, &value, &form) &&
	       read_number(info, value, form, out);
}

bool entry_address(struct debug_info *info, Dwarf_Die entry, unsigned attribute, uint64_t *out,
		   uint64_t *offset)
{
	AUTO(attribute) Dwarf_Attribute value = NULL;
	Dwarf_Half form;
	if (!find_attribute(info, entry, attribute, &value, &form))
		return false;
	if (form != DW_FORM_addr && !dwarf_addr_form_is_indexed(form)) {
		read_number(info, value, form, offset);
		return false;
	}
	Dwarf_Addr address = 0;
	int result = dwarf_formaddr(value, &address, &info->error);
	*out = address;
	return debug_info_found(info, result);
}

#define IN_SHARED_FILE (UINT64_C(1) << 63)

static uint64_t key_of(const struct debug_info *info, Dwarf_Off offset)
{
	return info->owner ? offset | IN_SHARED_FILE : offset;
}

uint64_t entry_key(struct debug_info *info, Dwarf_Die entry)
{
	Dwarf_Off offset = 0;
	debug_info_found(info, dwarf_dieoffset(entry, &offset, &info->error));
	return key_of(info, offset);
}

uint64_t entry_unit_key(struct debug_info *info, Dwarf_Die entry)
{
	Dwarf_Off offset = 0;
	debug_info_found(info, dwarf_CU_dieoffset_given_die(entry, &offset, &info->error));
	return key_of(info, offset);
}

/* libdwarf 20210528 knows the size of DWARF 5's forms for this, but does not read them. */
static bool read_shared_reference(struct debug_info *info, Dwarf_Die entry, Dwarf_Attribute value,
				  size_t size, uint64_t *key)
{
	Dwarf_Off place;
	if (!debug_info_found(info, dwarf_attr_offset(entry, value, &place, &info->error)))
		return false;
	struct cursor cursor = debug_sections_read(&info->sections, DEBUG_INFO);
	cursor_skip(&cursor, place);
	*key = cursor_take_number(&cursor, size) | IN_SHARED_FILE;
	return true;
}

bool entry_reference(struct debug_info *info, Dwarf_Die entry, unsigned attribute, uint64_t *key)
{
	AUTO(attribute) Dwarf_Attribute value = NULL;
	Dwarf_Half form;
	Dwarf_Off offset;
	if (!find_attribute(info, entry, attribute, &value, &form))
		return false;
	if (form == DW_FORM_ref_sup4 || form == DW_FORM_ref_sup8)
		return read_shared_reference(info, entry, value, form == DW_FORM_ref_sup4 ? 4 : 8,
					     key);
	bool is_shared = form == DW_FORM_GNU_ref_alt;
	if (!(is_shared || (form >= DW_FORM_ref_addr && form <= DW_FORM_ref_udata)) ||
	    !debug_info_found(info, dwarf_global_formref(value, &offset, &info->error)))
		return false;
	*key = is_shared ? offset | IN_SHARED_FILE : key_of(info, offset);
	return true;
}

Dwarf_Die debug_info_entry(struct debug_info **info, uint64_t key)
{
	struct debug_info *file = (*info)->owner ? (*info)->owner : *info;
	if (key & IN_SHARED_FILE)
		file = file->shared;
	Dwarf_Die entry;
	if (!file || !file->dwarf ||
	    !debug_info_found(file, dwarf_offdie_b(file->dwarf, key & ~IN_SHARED_FILE, true, &entry,
						   &file->error)))
		return NULL;
	*info = file;
	return entry;
}

static enum of_status add_range(address_range_array *ranges, uint64_t start, uint64_t end,
				struct of_error *err)
{
	return start < end ? ARRAY_PUSH(*ranges, ((struct address_range){start, end}), err) : OF_OK;
}

static enum of_status read_ranges_4(struct debug_info *info, Dwarf_Die unit, Dwarf_Die entry,
				    uint64_t offset, address_range_array *ranges,
				    struct of_error *err)
{
	Dwarf_Addr base = 0;
	debug_info_found(info, dwarf_lowpc(unit, &base, &info->error));
	Dwarf_Off real_offset;
	Dwarf_Ranges *list;
	Dwarf_Signed count;
	Dwarf_Unsigned bytes;
	if (!debug_info_found(info, dwarf_get_ranges_b(info->dwarf, offset, entry, &real_offset,
						       &list, &count, &bytes, &info->error)))
		return OF_OK;
	enum of_status status = OF_OK;
	for (const Dwarf_Ranges *item = list; item < list + count && status == OF_OK; item++) {
		if (item->dwr_type == DW_RANGES_ADDRESS_SELECTION)
			base = item->dwr_addr2;
		else if (item->dwr_type == DW_RANGES_ENTRY)
			status = add_range(ranges, base + item->dwr_addr1, base + item->dwr_addr2,
					   err);
	}
	free_ranges(info->dwarf, list, count);
	return status;
}

static enum of_status read_ranges_5(struct debug_info *info, Dwarf_Attribute value, Dwarf_Half form,
				    uint64_t offset, address_range_array *ranges,
				    struct of_error *err)
{
	Dwarf_Rnglists_Head list;
	Dwarf_Unsigned count, list_offset;
	if (!debug_info_found(info, dwarf_rnglists_get_rle_head(value, form, offset, &list, &count,
								&list_offset, &info->error)))
		return OF_OK;
	enum of_status status = OF_OK;
	for (Dwarf_Unsigned i = 0; i < count && status == OF_OK; i++) {
		unsigned length, kind;
		Dwarf_Unsigned raw_start, raw_end, start, end;
		Dwarf_Bool lacks_addresses = false;
		if (!debug_info_found(info, dwarf_get_rnglists_entry_fields_a(
						    list, i, &length, &kind, &raw_start, &raw_end,
						    &lacks_addresses, &start, &end, &info->error)))
			break;
		if (!lacks_addresses && kind != DW_RLE_end_of_list && kind != DW_RLE_base_address &&
		    kind != DW_RLE_base_addressx)
			status = add_range(ranges, start, end, err);
	}
	dwarf_dealloc_rnglists_head(list);
	return status;
}

enum of_status entry_ranges(struct debug_info *info, Dwarf_Die unit, Dwarf_Die entry,
			    address_range_array *ranges, struct of_error *err)
{
	ranges->count = 0;
	AUTO(attribute) Dwarf_Attribute value = NULL;
	Dwarf_Half form;
	uint64_t offset;
	if (find_attribute(info, entry, DW_AT_ranges, &value, &form)) {
		if (!read_number(info, value, form, &offset))
			return OF_OK;
		return entry_version(entry) >= 5
			       ? read_ranges_5(info, value, form, offset, ranges, err)
			       : read_ranges_4(info, unit, entry, offset, ranges, err);
	}
	Dwarf_Addr start, end;
	enum Dwarf_Form_Class class;
	if (!debug_info_found(info, dwarf_lowpc(entry, &start, &info->error)) ||
	    !debug_info_found(info, dwarf_highpc_b(entry, &end, &form, &class, &info->error)))
		return OF_OK;
	return add_range(ranges, start, class == DW_FORM_CLASS_CONSTANT ? start + end : end, err);
}
