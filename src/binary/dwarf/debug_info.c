#include "binary/dwarf/debug_info.h"

#include <fcntl.h>
#include <libelf.h>
#include <stdio.h>
#include <unistd.h>

#include "binary/dwarf/range_tables.h"
#include "binary/elf_file.h"

#if LIBDWARF_IS_OLD
#define open_dwarf(descriptor, out, error)                                                         \
	dwarf_init_b(descriptor, DW_DLC_READ, DW_GROUPNUMBER_ANY, NULL, NULL, out, error)
#define close_dwarf(info) dwarf_finish((info)->dwarf, &(info)->error)
#define free_ranges dwarf_ranges_dealloc
#else
#define open_dwarf(descriptor, out, error)                                                         \
	dwarf_init_b(descriptor, DW_GROUPNUMBER_ANY, NULL, NULL, out, error)
#define close_dwarf(info) dwarf_finish((info)->dwarf)
#define free_ranges dwarf_dealloc_ranges
#endif

enum of_status debug_info_open(struct debug_info *info, const char *path, struct of_error *err)
{
	TRY(elf_file_open(path, &info->elf, err));
	info->descriptor = open(path, O_RDONLY | O_CLOEXEC);
	if (info->descriptor < 0)
		return FAIL_SYSTEM(err, "%s: cannot open", path);
	info->path = path;
	Dwarf_Debug dwarf = NULL;
	if (LIBDWARF_IS_OLD && !range_tables_are_sound(info->elf))
		debug_info_note_damage(info, ".debug_rnglists is damaged");
	else if (debug_info_found(info, open_dwarf(info->descriptor, &dwarf, &info->error)))
		info->dwarf = dwarf;
	return OF_OK;
}

void debug_info_deinit(struct debug_info *info)
{
	if (info->dwarf)
		close_dwarf(info);
	if (info->path)
		close(info->descriptor);
	elf_end(info->elf);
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
	/* dwz moves shared strings to a second file. Positions do not depend on them. */
	if (number != DW_DLE_NO_TIED_FILE_AVAILABLE && number != DW_DLE_NO_TIED_STRING_AVAILABLE)
		debug_info_note_damage(info, dwarf_errmsg(info->error));
	dwarf_dealloc(info->dwarf, TAKE(info->error), DW_DLA_ERROR);
	return false;
}

enum of_status debug_info_conclude(const struct debug_info *info, const char *what,
				   const struct warnings *warnings, struct of_error *err)
{
	if (info->ran_out_of_memory)
		return FAIL_NO_MEMORY(err);
	if (*info->damage)
		warnings_add(warnings,
			     "%s: some debug information cannot be read, so %s may be missing (%s)",
			     info->path, what, info->damage);
	return OF_OK;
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
	    form == DW_FORM_GNU_strp_alt || form == DW_FORM_strp_sup)
		return NULL;
	return debug_info_found(info, dwarf_formstring(value, &text, &info->error)) ? text : NULL;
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

bool entry_reference(struct debug_info *info, Dwarf_Die entry, unsigned attribute, uint64_t *key)
{
	AUTO(attribute) Dwarf_Attribute value = NULL;
	Dwarf_Half form;
	Dwarf_Off offset;
	if (!find_attribute(info, entry, attribute, &value, &form))
		return false;
	bool is_shared =
		form == DW_FORM_GNU_ref_alt || form == DW_FORM_ref_sup4 || form == DW_FORM_ref_sup8;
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
