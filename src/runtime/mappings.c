#include "runtime/mappings.h"

#include <errno.h>
#include <link.h>

static struct record_file maps;

long of_rt_open_mappings(void)
{
	/* The first is empty once the main thread has ended, but qemu-user emulates only that one.
	 */
	long error = of_rt_open_records(&maps, "/proc/self/maps");
	if (error)
		return error;
	bool is_empty = !of_rt_next_record(&maps, '\n');
	of_rt_close_mappings();
	return of_rt_open_records(&maps, is_empty ? "/proc/thread-self/maps" : "/proc/self/maps");
}

void of_rt_close_mappings(void)
{
	SYSTEM_CALL(close, maps.descriptor);
}

static void skip_field(const char **cursor)
{
	while (**cursor && **cursor != ' ')
		++*cursor;
	while (**cursor == ' ')
		++*cursor;
}

/* A line is: START-END PERMISSIONS OFFSET DEVICE INODE PATH. */
bool of_rt_next_mapping(struct mapping *mapping)
{
	const char *cursor = of_rt_next_record(&maps, '\n');
	if (!cursor)
		return false;
	mapping->start = of_rt_scan(&cursor, 16);
	cursor += *cursor == '-';
	mapping->end = of_rt_scan(&cursor, 16);
	skip_field(&cursor);
	mapping->readable = *cursor == 'r';
	skip_field(&cursor);
	mapping->offset = of_rt_scan(&cursor, 16);
	skip_field(&cursor);
	skip_field(&cursor);
	mapping->inode = of_rt_scan(&cursor, 10);
	skip_field(&cursor);
	mapping->path = cursor;
	return true;
}

static size_t round_up(size_t size, size_t alignment)
{
	return (size + alignment - 1) & -alignment;
}

static void find_build_id(const ElfW(Phdr) * notes, uintptr_t bias, struct logged_module *module)
{
	const char *bytes = (const char *)(bias + notes->p_vaddr);
	size_t alignment = notes->p_align == 8 ? 8 : 4;
	for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= notes->p_filesz;) {
		const ElfW(Nhdr) *note = (const void *)(bytes + at);
		size_t content = round_up(at + sizeof *note + note->n_namesz, alignment);
		if (content + note->n_descsz > notes->p_filesz)
			return;
		if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
		    of_rt_after((const char *)(note + 1), "GNU")) {
			bool fits = note->n_descsz <= sizeof module->build_id;
			module->build_id_size = fits ? note->n_descsz : 0;
			of_rt_copy(module->build_id, bytes + content, module->build_id_size);
		}
		at = round_up(content + note->n_descsz, alignment);
	}
}

static bool is_loaded(const ElfW(Phdr) * part, const ElfW(Phdr) * first, const ElfW(Phdr) * end)
{
	for (const ElfW(Phdr) *load = first; load < end; load++)
		if (load->p_type == PT_LOAD && load->p_flags & PF_R &&
		    part->p_vaddr >= load->p_vaddr &&
		    part->p_vaddr + part->p_filesz <= load->p_vaddr + load->p_filesz)
			return true;
	return false;
}

/*
 * @head maps the start of the file. It does not give the load bias: lld's small files have several
 * mappings at offset 0. The file offset of @address does.
 */
static bool describe_segment(const struct mapping *head, uintptr_t address, uint64_t offset,
			     uintptr_t entry_point, struct logged_module *module)
{
	const ElfW(Ehdr) *header = (const void *)head->start;
	if (!of_rt_after((const char *)header->e_ident, ELFMAG) ||
	    header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) > head->end - head->start)
		return false;
	const ElfW(Phdr) *first = (const void *)(head->start + header->e_phoff);
	const ElfW(Phdr) *end = first + header->e_phnum, *code = first;
	while (code < end && (code->p_type != PT_LOAD || offset - code->p_offset >= code->p_filesz))
		code++;
	if (code == end)
		return false;
	module->start = address - (offset - code->p_offset);
	module->size = code->p_memsz;
	module->link_address = code->p_vaddr;
	uintptr_t bias = module->start - code->p_vaddr;
	module->flags = bias + header->e_entry == entry_point ? 0 : LOGGED_LIBRARY;
	for (const ElfW(Phdr) *part = first; part < end; part++)
		if (part->p_type == PT_NOTE && is_loaded(part, first, end))
			find_build_id(part, bias, module);
	return true;
}

static void copy_path(struct logged_module *module, const char *path)
{
	of_rt_append(module->path, sizeof module->path, *path ? path : "[anonymous]");
	for (char *tail = module->path; *tail; tail++) {
		const char *rest = of_rt_after(tail, " (deleted)");
		if (rest && !*rest)
			*tail = '\0';
	}
}

long of_rt_describe_module(uintptr_t address, uintptr_t entry_point, struct logged_module *module,
			   uint64_t *inode)
{
	long error = of_rt_open_mappings();
	if (error)
		return error;
	struct mapping mapping, head;
	head.inode = 0;
	bool found = false;
	while (!found && of_rt_next_mapping(&mapping)) {
		if (mapping.offset == 0 && mapping.readable && mapping.inode)
			of_rt_copy(&head, &mapping, sizeof head);
		found = address >= mapping.start && address < mapping.end;
	}
	of_rt_close_mappings();
	if (!found)
		return -EFAULT;
	*inode = mapping.inode;
	copy_path(module, mapping.path);
	if (!head.inode || head.inode != mapping.inode ||
	    !describe_segment(&head, address, mapping.offset + (address - mapping.start),
			      entry_point, module)) {
		module->start = module->link_address = mapping.start;
		module->size = mapping.end - mapping.start;
		module->flags = LOGGED_NO_FILE;
	}
	return 0;
}
