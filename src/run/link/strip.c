/*
 * The last three sections are the symbols, their names and the sections' names. A shorter table of
 * names and the remaining section headers take their place. strip(1) would have to be the
 * target's, and lays the file out anew.
 */
#include "run/link/strip.h"

#include <gelf.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/text.h"
#include "sections/sections.h"

enum {
	TABLE_COUNT = 3
};

struct tail {
	GElf_Ehdr file;
	size_t first;	/* the index of the first of the three */
	size_t symbols; /* the index of the symbol table */
	GElf_Shdr section_names;
	uint64_t kept_bytes;
};

static uint64_t end_of_segments(Elf *elf, const GElf_Ehdr *file)
{
	uint64_t end = file->e_phoff + (uint64_t)file->e_phnum * file->e_phentsize;
	GElf_Phdr segment;
	for (int i = 0; i < file->e_phnum && gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_filesz)
			end = MAX(end, segment.p_offset + segment.p_filesz);
	return end;
}

/* False unless they and the section headers are all that follows the kept bytes. */
static bool find_tables(Elf *elf, uint64_t file_size, struct tail *tail)
{
	size_t found = 0;
	uint64_t end = tail->file.e_shoff + (uint64_t)tail->file.e_shnum * tail->file.e_shentsize;
	for (size_t i = tail->first; i < tail->file.e_shnum; i++) {
		GElf_Shdr header;
		if (!gelf_getshdr(elf_getscn(elf, i), &header) || header.sh_flags & SHF_ALLOC ||
		    header.sh_offset < tail->kept_bytes)
			return false;
		end = MAX(end, header.sh_offset + header.sh_size);
		if (i == tail->file.e_shstrndx)
			tail->section_names = header;
		if (header.sh_type == SHT_SYMTAB && header.sh_link != tail->file.e_shstrndx)
			tail->symbols = i;
		found += i == tail->file.e_shstrndx || header.sh_type == SHT_SYMTAB ||
			 text_equals(elf_strptr(elf, tail->file.e_shstrndx, header.sh_name),
				     ".strtab");
	}
	return found == TABLE_COUNT && tail->symbols && tail->section_names.sh_size &&
	       end == file_size;
}

static bool find_tail(Elf *elf, struct tail *tail)
{
	*tail = (struct tail){0};
	if (!gelf_getehdr(elf, &tail->file) || tail->file.e_shnum <= TABLE_COUNT)
		return false;
	tail->first = tail->file.e_shnum - TABLE_COUNT;
	tail->kept_bytes = end_of_segments(elf, &tail->file);
	for (size_t i = 1; i < tail->first; i++) {
		GElf_Shdr header;
		if (!gelf_getshdr(elf_getscn(elf, i), &header) ||
		    (header.sh_link >= tail->first && !(header.sh_flags & SHF_ALLOC)))
			return false;
		if (header.sh_type != SHT_NOBITS)
			tail->kept_bytes = MAX(tail->kept_bytes, header.sh_offset + header.sh_size);
	}
	size_t size = 0;
	return elf_rawfile(elf, &size) && tail->kept_bytes <= size && find_tables(elf, size, tail);
}

bool strip_is_simple(Elf *elf)
{
	return find_tail(elf, &(struct tail){0});
}

typedef ARRAY(GElf_Shdr) header_array;

/* The headers that stay, with a new table of their @names. */
static enum of_status make_headers(Elf *elf, const struct tail *tail, header_array *headers,
				   text_buffer *names, struct of_error *err)
{
	for (size_t i = 0; i <= tail->first; i++) {
		GElf_Shdr header = tail->section_names;
		if (i < tail->first)
			gelf_getshdr(elf_getscn(elf, i), &header);
		const char *name = elf_strptr(elf, tail->file.e_shstrndx, header.sh_name);
		name = name ? name : "";
		header.sh_name = names->count;
		TRY(text_append(names, name, strlen(name) + 1, err));
		/* The relocations of a static program point to the symbols, but use none. */
		if (header.sh_link >= tail->first)
			header.sh_link = SHN_UNDEF;
		if (i == tail->first) {
			header.sh_offset = tail->kept_bytes;
			header.sh_size = names->count;
		}
		TRY(ARRAY_PUSH(*headers, header, err));
	}
	return OF_OK;
}

/* Writes one structure of the file's class in the file's byte order. */
static void write_translated(Elf *elf, Elf_Type type, void *item, FILE *file)
{
	Elf_Data data = {.d_buf = item,
			 .d_type = type,
			 .d_version = EV_CURRENT,
			 .d_size = gelf_fsize(elf, type, 1, EV_CURRENT)};
	gelf_xlatetof(elf, &data, &data, elf_getident(elf, NULL)[EI_DATA]);
	fwrite(item, 1, data.d_size, file);
}

static void write_section_header(Elf *elf, GElf_Shdr wide, FILE *file)
{
	Elf32_Shdr narrow = {wide.sh_name,	wide.sh_type,	wide.sh_flags, wide.sh_addr,
			     wide.sh_offset,	wide.sh_size,	wide.sh_link,  wide.sh_info,
			     wide.sh_addralign, wide.sh_entsize};
	write_translated(elf, ELF_T_SHDR,
			 gelf_getclass(elf) == ELFCLASS32 ? (void *)&narrow : &wide, file);
}

static void write_file_header(Elf *elf, GElf_Ehdr wide, FILE *file)
{
	if (gelf_getclass(elf) != ELFCLASS32) {
		write_translated(elf, ELF_T_EHDR, &wide, file);
		return;
	}
	Elf32_Ehdr narrow = *elf32_getehdr(elf);
	narrow.e_shoff = wide.e_shoff;
	narrow.e_shnum = wide.e_shnum;
	narrow.e_shstrndx = wide.e_shstrndx;
	write_translated(elf, ELF_T_EHDR, &narrow, file);
}

enum of_status strip_in_place(Elf *elf, const char *path, struct of_error *err)
{
	struct tail tail;
	if (!find_tail(elf, &tail))
		return FAIL(err, OF_E_INPUT, "%s: cannot strip; do that in a later step", path);
	AUTO_FREE header_array headers = {0};
	AUTO_FREE text_buffer names = {0};
	TRY(make_headers(elf, &tail, &headers, &names, err));
	uint64_t names_end = tail.kept_bytes + names.count;
	tail.file.e_shoff = align_up(names_end, gelf_fsize(elf, ELF_T_ADDR, 1, EV_CURRENT));
	tail.file.e_shnum = headers.count;
	tail.file.e_shstrndx = tail.first;

	FILE *file = fopen(path, "r+e");
	if (!file)
		return FAIL_SYSTEM(err, "%s: cannot strip", path);
	write_file_header(elf, tail.file, file);
	bool has_failed = fseeko(file, tail.kept_bytes, SEEK_SET) != 0;
	fwrite(names.items, 1, names.count, file);
	fwrite(&(uint64_t){0}, 1, tail.file.e_shoff - names_end, file);
	ARRAY_EACH (header, headers)
		write_section_header(elf, *header, file);
	has_failed |=
		fflush(file) != 0 || ferror(file) || ftruncate(fileno(file), ftello(file)) != 0;
	has_failed |= fclose(file) != 0;
	return has_failed ? FAIL_SYSTEM(err, "%s: cannot strip", path) : OF_OK;
}
