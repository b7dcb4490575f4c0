#include "binary/elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "binary/builder.h"
#include "binary/elf_section.h"
#include "binary/elf_versions.h"
#include "names/symbol.h"

/* libelf fails alike for a damaged file and for a lack of memory. Clear errno before calling it. */
#define FAIL_DAMAGED(path, err)                                                                    \
	(errno == ENOMEM                                                                           \
		 ? FAIL(err, OF_E_NO_MEMORY, "%s: out of memory", path)                            \
		 : FAIL(err, OF_E_INPUT,                                                           \
			"%s: the ELF file is damaged or cut short; copy or link it again", path))

static bool starts_as_elf(int descriptor)
{
	char magic[SELFMAG];
	return pread(descriptor, magic, SELFMAG, 0) == SELFMAG &&
	       memcmp(magic, ELFMAG, SELFMAG) == 0;
}

bool elf_file_is_at(const char *path)
{
	int descriptor = path_is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	if (descriptor < 0)
		return false;
	bool is_elf = starts_as_elf(descriptor);
	close(descriptor);
	return is_elf;
}

enum of_status elf_file_open(const char *path, Elf **out, struct of_error *err)
{
	int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (descriptor < 0)
		return FAIL_SYSTEM(err, "%s: cannot open", path);
	elf_version(EV_CURRENT);
	bool is_elf = starts_as_elf(descriptor);
	errno = 0;
	Elf *elf = is_elf ? elf_begin(descriptor, ELF_C_READ_MMAP, NULL) : NULL;
	bool readable = elf && elf_kind(elf) == ELF_K_ELF && elf_cntl(elf, ELF_C_FDREAD) == 0;
	close(descriptor);
	if (!is_elf)
		return FAIL(err, OF_E_INPUT,
			    "%s: not an ELF file; name the linked program or shared library", path);
	if (!readable) {
		elf_end(elf);
		return FAIL_DAMAGED(path, err);
	}
	*out = elf;
	return OF_OK;
}

static enum of_status find_build_id_note(Elf_Data *notes, struct arena *arena, const char **out,
					 struct of_error *err)
{
	GElf_Nhdr note;
	size_t offset = 0, owner, content;
	while (notes && (offset = gelf_getnote(notes, offset, &note, &owner, &content))) {
		const unsigned char *bytes = notes->d_buf;
		if (note.n_type != NT_GNU_BUILD_ID || note.n_descsz == 0 ||
		    note.n_namesz != sizeof "GNU" ||
		    memcmp(bytes + owner, "GNU", sizeof "GNU") != 0)
			continue;
		char *hex;
		TRY(ARENA_ALLOCATE(arena, hex, 2 * (size_t)note.n_descsz + 1, err));
		format_hex(bytes + content, note.n_descsz, hex);
		*out = hex;
	}
	return OF_OK;
}

enum of_status elf_file_build_id(Elf *elf, struct arena *arena, const char **out,
				 struct of_error *err)
{
	*out = NULL;
	GElf_Shdr header;
	Elf_Scn *section = NULL;
	while (!*out && (section = elf_section_next(elf, section, SHT_NOTE, &header)))
		TRY(find_build_id_note(elf_getdata(section, NULL), arena, out, err));
	GElf_Phdr segment;
	for (int i = 0; !*out && gelf_getphdr(elf, i, &segment); i++) {
		Elf_Type type = segment.p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR;
		if (segment.p_type == PT_NOTE)
			TRY(find_build_id_note(
				elf_getdata_rawchunk(elf, segment.p_offset, segment.p_filesz, type),
				arena, out, err));
	}
	return OF_OK;
}

static enum of_status read_segments(struct binary *binary, struct of_error *err)
{
	size_t count;
	if (elf_getphdrnum(binary->elf, &count) != 0)
		return FAIL_DAMAGED(binary->path, err);
	for (size_t i = 0; i < count; i++) {
		GElf_Phdr header;
		if (!gelf_getphdr(binary->elf, i, &header))
			return FAIL_DAMAGED(binary->path, err);
		struct segment segment = {header.p_vaddr, header.p_memsz, header.p_offset,
					  header.p_filesz, header.p_flags & PF_X};
		if (header.p_type == PT_LOAD)
			TRY(ARRAY_PUSH(binary->segments, segment, err));
	}
	return OF_OK;
}

static enum of_status read_sections(struct binary *binary, struct of_error *err)
{
	size_t names;
	if (elf_getshdrstrndx(binary->elf, &names) != 0)
		return FAIL_DAMAGED(binary->path, err);
	for (Elf_Scn *found = NULL; (found = elf_nextscn(binary->elf, found));) {
		GElf_Shdr header;
		if (!gelf_getshdr(found, &header))
			return FAIL_DAMAGED(binary->path, err);
		const char *name = elf_strptr(binary->elf, names, header.sh_name);
		struct section section = {
			.name = name ? name : "",
			.address = header.sh_addr,
			.size = header.sh_size,
			.file_offset = header.sh_offset,
			.executable = header.sh_flags & SHF_EXECINSTR,
			.in_file = header.sh_type != SHT_NOBITS,
		};
		if (header.sh_flags & SHF_ALLOC)
			TRY(ARRAY_PUSH(binary->sections, section, err));
	}
	return OF_OK;
}

enum of_status elf_file_read_layout(struct binary *binary, struct of_error *err)
{
	GElf_Ehdr header;
	size_t section_count;
	errno = 0;
	/* libelf takes a file that ends before its section table for one without sections. */
	if (!gelf_getehdr(binary->elf, &header) ||
	    elf_getshdrnum(binary->elf, &section_count) != 0 || (header.e_shoff && !section_count))
		return FAIL_DAMAGED(binary->path, err);
	if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
		return FAIL(err, OF_E_INPUT, "%s: %s; name the linked program or shared library",
			    binary->path,
			    header.e_type == ET_REL
				    ? "an object file, whose code has no addresses yet"
				    : "not an executable ELF file");
	binary->machine = header.e_machine;
	TRY(elf_file_build_id(binary->elf, &binary->arena, &binary->build_id, err));
	TRY(read_segments(binary, err));
	return read_sections(binary, err);
}

enum of_status binary_open_layout(const char *path, struct binary **out, struct of_error *err)
{
	AUTO(binary) struct binary *binary = NULL;
	TRY(binary_create(path, &binary, err));
	TRY(elf_file_open(path, &binary->elf, err));
	TRY(elf_file_read_layout(binary, err));
	*out = TAKE(binary);
	return OF_OK;
}

bool elf_file_has_symbols(Elf *elf)
{
	GElf_Shdr header;
	return elf_section_next(elf, NULL, SHT_SYMTAB, &header) != NULL;
}

/* Big-endian PowerPC 64 has function symbols point into .opd, at a word that holds the address. */
static bool follow_descriptor(const struct binary *binary, struct code_symbol *symbol)
{
	const uint8_t *descriptor = binary_bytes(binary, symbol->address, 8);
	if (binary->machine != EM_PPC64 || symbol->type == SYMBOL_UNTYPED || !descriptor)
		return false;
	symbol->address = elf_read_number(binary->elf, descriptor, 8);
	symbol->section_end = symbol->address;
	return true;
}

struct symbol_walk {
	struct binary *binary;
	Elf *elf;
	const char *file;
	code_symbol_array *found;
};

static enum of_status take_symbol(struct symbol_walk *walk, const GElf_Sym *raw, const char *name,
				  size_t section_index, struct of_error *err)
{
	struct code_symbol symbol = {.name = name, .address = raw->st_value, .size = raw->st_size};
	switch (GELF_ST_TYPE(raw->st_info)) {
	case STT_FILE:
		walk->file = *name ? name : NULL;
		return *name ? ARRAY_PUSH(walk->binary->source_files, name, err) : OF_OK;
	case STT_FUNC:
		symbol.type = SYMBOL_FUNCTION;
		break;
	case STT_GNU_IFUNC:
		symbol.type = SYMBOL_IFUNC;
		break;
	case STT_NOTYPE:
		symbol.type = SYMBOL_UNTYPED;
		break;
	default:
		return OF_OK;
	}
	if (!*name || raw->st_shndx == SHN_UNDEF)
		return OF_OK;
	if (symbol.type == SYMBOL_UNTYPED) {
		if (name_is_mapping_symbol(name))
			return OF_OK;
		TRY(ARRAY_PUSH(walk->binary->markers, ((struct marker){name, symbol.address}),
			       err));
	}
	/* lld and gold list a hidden global among the locals, but it is no static. */
	if (GELF_ST_BIND(raw->st_info) == STB_LOCAL &&
	    GELF_ST_VISIBILITY(raw->st_other) == STV_DEFAULT)
		symbol.file = walk->file;
	symbol.is_exported = GELF_ST_BIND(raw->st_info) != STB_LOCAL &&
			     GELF_ST_VISIBILITY(raw->st_other) == STV_DEFAULT;
	symbol.address = binary_code_address(walk->binary, symbol.address);

	GElf_Shdr section;
	if (!section_index || !gelf_getshdr(elf_getscn(walk->elf, section_index), &section))
		return OF_OK;
	symbol.section_end = section.sh_addr + section.sh_size;
	bool in_code = section.sh_flags & SHF_EXECINSTR
			       ? symbol.address - section.sh_addr < section.sh_size
			       : follow_descriptor(walk->binary, &symbol);
	return in_code ? ARRAY_PUSH(*walk->found, symbol, err) : OF_OK;
}

static enum of_status read_table(struct binary *binary, Elf *elf, unsigned type,
				 code_symbol_array *found, struct of_error *err)
{
	GElf_Shdr header, unused;
	errno = 0;
	Elf_Scn *table = elf_section_next(elf, NULL, type, &header);
	Elf_Data *entries = elf_getdata(table, NULL);
	if (!table || !entries)
		return FAIL_DAMAGED(binary->path, err);
	Elf_Data *large_indexes =
		elf_getdata(elf_section_next(elf, NULL, SHT_SYMTAB_SHNDX, &unused), NULL);

	size_t count = entries->d_size / gelf_fsize(elf, ELF_T_SYM, 1, EV_CURRENT);
	TRY(ARRAY_RESERVE(*found, found->count + count, err));
	struct symbol_walk walk = {.binary = binary, .elf = elf, .found = found};
	GElf_Sym raw;
	Elf32_Word large_index = 0;
	for (int i = 1; gelf_getsymshndx(entries, large_indexes, i, &raw, &large_index); i++) {
		const char *name = elf_strptr(elf, header.sh_link, raw.st_name);
		if (!name)
			return FAIL_DAMAGED(binary->path, err);
		size_t section = raw.st_shndx == SHN_XINDEX	? large_index
				 : raw.st_shndx < SHN_LORESERVE ? raw.st_shndx
								: 0;
		TRY(take_symbol(&walk, &raw, name, section, err));
	}
	return OF_OK;
}

enum of_status elf_file_read_symbols(struct binary *binary, Elf *elf, struct of_error *err)
{
	AUTO_FREE code_symbol_array found = {0};
	TRY(read_table(binary, elf, SHT_SYMTAB, &found, err));
	bool is_embedded = elf != binary->elf && binary->debug_path == binary->path;
	if (is_embedded && elf_section_next(binary->elf, NULL, SHT_DYNSYM, &(GElf_Shdr){0}))
		TRY(read_table(binary, binary->elf, SHT_DYNSYM, &found, err));
	TRY(elf_add_versioned_names(binary, &found, err));
	return binary_build(binary, &found, err);
}
