#include "binary/dwarf/shared_file.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "binary/debug_file.h"
#include "binary/dwarf/cursor.h"
#include "binary/elf_file.h"
#include "binary/elf_section.h"

enum {
	LONGEST_ID = 64
};

/* What .gnu_debugaltlink says, or DWARF 5's .debug_sup, which the shared file then has too. */
struct link {
	const char *path; /* NULL if there is no such section */
	char id[2 * LONGEST_ID + 1];
};

static struct link read_link(Elf *elf)
{
	GElf_Shdr header;
	Elf_Scn *standard = elf_section_find(elf, ".debug_sup", &header);
	const Elf_Data *data =
		elf_rawdata(standard ?: elf_section_find(elf, ".gnu_debugaltlink", &header), NULL);
	if (!data || !data->d_buf)
		return (struct link){0};
	struct cursor cursor = {elf, data->d_buf, data->d_size};
	cursor_skip(&cursor, standard ? 3 : 0); /* the version, and which of the two files it is */
	struct link link = {.path = (const char *)cursor.at};
	cursor_skip(&cursor, strnlen(link.path, cursor.left) + 1);
	uint64_t id_size = standard ? cursor_take_leb128(&cursor) : cursor.left;
	if (!id_size || id_size > cursor.left || id_size > LONGEST_ID)
		return (struct link){0};
	format_hex(cursor.at, id_size, link.id);
	return link;
}

struct search {
	struct link link;
	struct arena arena;
	Elf *found;
};

static void search_deinit(struct search *search)
{
	arena_deinit(&search->arena);
}

static enum of_status try_file(struct search *search, const char *directory, const char *name,
			       struct of_error *err)
{
	const char *path, *build_id = NULL;
	TRY(arena_format(&search->arena, &path, err, "%s/%s", directory, name));
	if (search->found || !path_is_regular_file(path))
		return OF_OK;
	Elf *elf = NULL;
	enum of_status status = elf_file_open(path, &elf, NULL);
	if (status == OF_OK)
		status = elf_file_build_id(elf, &search->arena, &build_id, NULL);
	if (status == OF_OK && !elf_section_find(elf, ".gnu_debugaltlink", &(GElf_Shdr){0})) {
		struct link own = read_link(elf);
		if (text_equals(own.path && !*own.path ? own.id : build_id, search->link.id))
			search->found = TAKE(elf);
	}
	elf_end(elf);
	return status == OF_E_NO_MEMORY ? FAIL_NO_MEMORY(err) : OF_OK;
}

/* @directory may stand for /, for /usr/lib/debug, or for the one that holds the file. */
static enum of_status try_directory(struct search *search, const char *directory,
				    struct of_error *err)
{
	const char *path = search->link.path, *id = search->link.id, *by_id;
	const char *in_store = text_after(path, SYSTEM_DEBUG_DIRECTORY);
	TRY(try_file(search, directory, path, err));
	TRY(try_file(search, directory, in_store ?: path, err));
	TRY(try_file(search, directory, path_file_name(path), err));
	TRY(arena_format(&search->arena, &by_id, err,
			 SYSTEM_DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug", id, id + 2));
	TRY(try_file(search, directory, by_id, err));
	return try_file(search, directory, by_id + strlen(SYSTEM_DEBUG_DIRECTORY), err);
}

enum of_status shared_file_open(const struct binary *binary, Elf *elf, const char *path,
				struct shared_file *out, struct of_error *err)
{
	SCOPED(search) struct search search = {.link = read_link(elf)};
	*out = (struct shared_file){.link = search.link.path};
	if (!search.link.path)
		return OF_OK;
	/* A package that was unpacked anywhere has the shared file below one of these. */
	AUTO_FREE char *above = realpath(path, NULL);
	enum of_status status = OF_OK;
	for (char *slash; status == OF_OK && above && (slash = strrchr(above, '/'));) {
		*slash = '\0';
		status = try_directory(&search, above, err);
	}
	for (size_t i = 0; status == OF_OK && i < COUNT_OF(binary->debug_directories); i++)
		if (binary->debug_directories[i])
			status = try_directory(&search, binary->debug_directories[i], err);
	out->elf = search.found;
	return status;
}
