/* libelf reads no thin archives, and sets up every section of each member that it passes. */
#include "run/link/objects.h"

#include <ar.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/id_table.h"
#include "base/path.h"

#define THIN_ARCHIVE_MAGIC "!<thin>\n"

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

size_t object_read(const struct object_file *object, uint64_t offset, void *buffer, size_t size)
{
	if (offset >= object->size)
		return 0;
	ssize_t length = pread(object->descriptor, buffer, MIN(size, object->size - offset),
			       object->offset + offset);
	return MAX(length, 0);
}

bool object_is_relocatable(const struct object_file *object)
{
	if (!object_starts_with(object, ELFMAG) || object->size < sizeof(Elf32_Ehdr))
		return false;
	const char *type = object->head + offsetof(Elf32_Ehdr, e_type);
	bool is_big_endian = object->head[EI_DATA] == ELFDATA2MSB;
	return type[is_big_endian] == ET_REL && type[!is_big_endian] == 0;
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

/* A decimal field of a member's header. */
static size_t read_field(const char *field, size_t length)
{
	char digits[sizeof(struct ar_hdr)] = {0};
	memcpy(digits, field, length);
	return strtoull(digits, NULL, 10);
}

/* A name ends at a slash. `/NUMBER` stands for the one at that offset of the member `//`. */
static void name_member(const struct ar_hdr *header, const struct object_file *long_names,
			struct object_file *member)
{
	const char *name = header->ar_name;
	size_t room = sizeof header->ar_name;
	if (name[0] == '/') {
		size_t offset = MIN(read_field(name + 1, room - 1), long_names->size);
		name = long_names->size ? long_names->bytes + offset : "";
		room = long_names->size - offset;
	}
	const char *slash = memchr(name, '/', room);
	member->member = name;
	member->member_length = slash ? slash - name : 0;
}

/* In a thin archive the member `//` has the paths, and only the index is before it. */
static enum of_status visit_members(struct walk *walk, const struct object_file *archive,
				    struct of_error *err)
{
	bool is_thin = object_starts_with(archive, THIN_ARCHIVE_MAGIC);
	struct object_file long_names = {0};
	struct {
		struct ar_hdr header;
		char head[sizeof archive->head];
	} start = {0};
	const struct ar_hdr *header = &start.header;
	for (size_t at = SARMAG;
	     object_read(archive, at, &start, sizeof start) >= sizeof *header;) {
		at += sizeof *header;
		struct object_file member = {
			archive->path, archive->bytes + at,
			.size = read_field(header->ar_size, sizeof header->ar_size),
			.descriptor = archive->descriptor, .offset = at};
		memcpy(member.head, start.head, sizeof member.head);
		if (member.size > archive->size - at)
			break;
		at += member.size + member.size % 2;
		if (memcmp(header->ar_name, "// ", 3) == 0)
			long_names = member;
		if (is_thin && long_names.size)
			return add_listed_paths(walk, archive->path, member.bytes,
						member.bytes + member.size, err);
		name_member(header, &long_names, &member);
		if (!is_thin)
			TRY(walk->visit(walk->context, &member, err));
	}
	return OF_OK;
}

static enum of_status visit_open_file(struct walk *walk, struct object_file *file,
				      struct of_error *err)
{
	file->bytes =
		mmap(NULL, file->size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file->descriptor, 0);
	if (file->bytes == MAP_FAILED)
		return OF_OK;
	object_read(file, 0, file->head, sizeof file->head);
	bool is_archive =
		object_starts_with(file, ARMAG) || object_starts_with(file, THIN_ARCHIVE_MAGIC);
	enum of_status status =
		is_archive ? visit_members(walk, file, err) : walk->visit(walk->context, file, err);
	munmap(file->bytes, file->size);
	return status;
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
	struct object_file file = {path, .size = status.st_size, .descriptor = descriptor};
	enum of_status result = visit_open_file(walk, &file, err);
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
