#include "run/link/objects.h"

#include <ar.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/id_table.h"
#include "base/path.h"

#define THIN_ARCHIVE_MAGIC "!<thin>\n"
#define BITCODE_MAGIC "BC\xc0\xde"

struct walk {
	object_visitor *visit;
	void *context;
	text_array paths; /* it grows as thin archives are read */
	struct id_table seen;
	struct arena arena;
};

static void walk_deinit(struct walk *walk)
{
	free(walk->paths.items);
	id_table_deinit(&walk->seen);
	arena_deinit(&walk->arena);
}

static bool starts_with(Elf *file, const char *magic)
{
	size_t size = 0;
	const char *bytes = elf_rawfile(file, &size);
	return bytes && size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static enum of_status visit_object(struct walk *walk, Elf *file, struct of_error *err)
{
	GElf_Ehdr header;
	if (gelf_getehdr(file, &header))
		return header.e_type == ET_REL ? walk->visit(walk->context, file, err) : OF_OK;
	return starts_with(file, BITCODE_MAGIC) ? walk->visit(walk->context, NULL, err) : OF_OK;
}

static enum of_status visit_members(struct walk *walk, int descriptor, Elf *archive,
				    struct of_error *err)
{
	enum of_status status = OF_OK;
	Elf_Cmd next = ELF_C_READ_MMAP;
	for (Elf *member; status == OF_OK && (member = elf_begin(descriptor, next, archive));) {
		status = visit_object(walk, member, err);
		next = elf_next(member);
		elf_end(member);
	}
	return status;
}

/* One path a line, each with a slash at its end, and counted from the archive's directory. */
static enum of_status add_listed_paths(struct walk *walk, const char *archive, const char *list,
				       const char *end, struct of_error *err)
{
	for (const char *slash; (slash = memmem(list, end - list, "/\n", 2)); list = slash + 2) {
		const char *path;
		TRY(arena_format(&walk->arena, &path, err, "%.*s%.*s",
				 *list == '/' ? 0 : (int)(path_file_name(archive) - archive),
				 archive, (int)(slash - list), list));
		TRY(ARRAY_PUSH(walk->paths, path, err));
	}
	return OF_OK;
}

/* libelf does not read these. The member `//` has the paths, and only the index is before it. */
static enum of_status add_thin_members(struct walk *walk, const char *path, Elf *archive,
				       struct of_error *err)
{
	size_t size = 0;
	const char *bytes = elf_rawfile(archive, &size);
	for (size_t at = SARMAG; at + sizeof(struct ar_hdr) <= size;) {
		const struct ar_hdr *header = (const struct ar_hdr *)(bytes + at);
		char digits[sizeof header->ar_size + 1] = {0};
		memcpy(digits, header->ar_size, sizeof header->ar_size);
		size_t length = strtoull(digits, NULL, 10);
		at += sizeof *header;
		if (length > size - at)
			break;
		if (memcmp(header->ar_name, "// ", 3) == 0)
			return add_listed_paths(walk, path, bytes + at, bytes + at + length, err);
		at += length + length % 2;
	}
	return OF_OK;
}

static enum of_status visit_file(struct walk *walk, const char *path, struct of_error *err)
{
	struct stat status;
	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return OF_OK;
	const uint64_t identity[] = {status.st_dev, status.st_ino};
	uint32_t id, known = walk->seen.count;
	TRY(id_table_add(&walk->seen, identity, sizeof identity, &id, err));
	int descriptor = id < known ? -1 : open(path, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0)
		return OF_OK;
	Elf *file = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
	enum of_status result;
	if (elf_kind(file) == ELF_K_AR)
		result = visit_members(walk, descriptor, file, err);
	else if (starts_with(file, THIN_ARCHIVE_MAGIC))
		result = add_thin_members(walk, path, file, err);
	else
		result = visit_object(walk, file, err);
	elf_end(file);
	close(descriptor);
	return result;
}

/* A shared library beside the archive is taken first, unless the link is static. */
static enum of_status add_library(struct walk *walk, const struct link_toolchain *toolchain,
				  const char *library, struct of_error *err)
{
	const char *name = library + 1, *path, *shared;
	if (*library != ':')
		TRY(arena_format(&walk->arena, &name, err, "lib%s.a", library));
	TRY(link_toolchain_search(toolchain, name, &walk->arena, &path, err));
	if (!path)
		return OF_OK;
	TRY(arena_format(&walk->arena, &shared, err, "%.*sso", (int)strlen(path) - 1, path));
	if (*library != ':' && !(link_traits(toolchain) & TRAIT_STATIC) &&
	    path_is_regular_file(shared))
		return OF_OK;
	return ARRAY_PUSH(walk->paths, path, err);
}

enum of_status objects_walk(const struct link_toolchain *toolchain, object_visitor *visit,
			    void *context, struct of_error *err)
{
	elf_version(EV_CURRENT);
	SCOPED(walk) struct walk walk = {.visit = visit, .context = context};
	const struct link_command *lines[] = {toolchain->command, &toolchain->line};
	for (size_t i = 0; i < COUNT_OF(lines); i++) {
		ARRAY_EACH (input, lines[i]->inputs)
			TRY(ARRAY_PUSH(walk.paths, *input, err));
		ARRAY_EACH (library, lines[i]->libraries)
			TRY(add_library(&walk, toolchain, *library, err));
	}
	for (size_t i = 0; i < walk.paths.count; i++)
		TRY(visit_file(&walk, walk.paths.items[i], err));
	return OF_OK;
}
