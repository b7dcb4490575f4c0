#include "binary/debug_file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/path.h"
#include "base/text.h"
#include "binary/builder.h"
#include "binary/elf_file.h"
#include "binary/elf_section.h"
#include "binary/unpack.h"
#include "binary/unwind_tables.h"

/* What .gnu_debuglink says. */
struct debug_link {
	const char *name; /* NULL if there is no such section */
	uint32_t checksum;
};

struct search {
	struct binary *binary;
	const struct binary_options *options;
	struct debug_link link;
	text_array candidates;
	struct arena arena;
};

static void search_deinit(struct search *search)
{
	free(search->candidates.items);
	arena_deinit(&search->arena);
}

static struct debug_link read_debug_link(Elf *elf)
{
	GElf_Shdr header;
	Elf_Data *data = elf_rawdata(elf_section_find(elf, ".gnu_debuglink", &header), NULL);
	if (!data || !data->d_buf)
		return (struct debug_link){0};
	const uint8_t *bytes = data->d_buf;
	size_t length = strnlen(data->d_buf, data->d_size), checksum_at = length / 4 * 4 + 4;
	if (!length || checksum_at + 4 > data->d_size)
		return (struct debug_link){0};
	return (struct debug_link){data->d_buf, elf_read_number(elf, bytes + checksum_at, 4)};
}

static bool has_checksum(Elf *elf, uint32_t checksum)
{
	size_t size;
	const char *bytes = elf_rawfile(elf, &size);
	return bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

/* A debug file keeps the section headers. An unstripped copy has the code to compare as well. */
static bool has_same_code(const struct binary *binary, const struct binary *candidate,
			  bool *compared_bytes)
{
	size_t next = 0;
	ARRAY_EACH (section, binary->sections) {
		if (!section->executable)
			continue;
		while (next < candidate->sections.count &&
		       !candidate->sections.items[next].executable)
			next++;
		if (next == candidate->sections.count)
			return false;
		const struct section *other = &candidate->sections.items[next++];
		if (other->address != section->address || other->size != section->size)
			return false;
		const uint8_t *ours = binary_bytes(binary, section->address, section->size);
		const uint8_t *theirs = binary_bytes(candidate, section->address, section->size);
		if (!other->in_file || !ours || !theirs)
			continue;
		*compared_bytes = true;
		if (memcmp(ours, theirs, section->size) != 0)
			return false;
	}
	return true;
}

/* In one build, no function starts inside the range of an unwind record and ends outside it. */
static enum of_status compare_with_unwind_tables(struct binary *binary, struct binary *candidate,
						 bool *agrees, struct of_error *err)
{
	AUTO_FREE code_symbol_array ranges = {0};
	if (!elf_file_has_symbols(candidate->elf))
		return OF_OK;
	TRY(elf_file_read_symbols(candidate, candidate->elf, err));
	TRY(unwind_tables_read(binary, &ranges, err));
	ARRAY_EACH (range, ranges) {
		uint64_t end = range->address + range->size;
		uint32_t index = binary_find_address(candidate, end - 1);
		const struct function *last =
			index == NO_INDEX ? NULL : &candidate->functions.items[index];
		if (last && last->kind == CODE_FUNCTION && last->address > range->address &&
		    last->address + last->size > end)
			*agrees = false;
	}
	return OF_OK;
}

static enum of_status verify_without_build_id(const struct search *search, struct binary *candidate,
					      struct of_error *err)
{
	const struct binary *binary = search->binary;
	if (search->link.name && has_checksum(candidate->elf, search->link.checksum))
		return OF_OK;
	bool compared_bytes = false;
	bool same_code = has_same_code(binary, candidate, &compared_bytes);
	if (same_code && !compared_bytes)
		TRY(compare_with_unwind_tables(search->binary, candidate, &same_code, err));
	if (!same_code || (search->link.name && !compared_bytes))
		return FAIL(
			err, OF_E_INPUT,
			"%s: not the debug file of %s: %s; use the debug file of that very build",
			candidate->path, binary->path,
			same_code ? "its checksum is not the one in .gnu_debuglink"
				  : "its code differs");
	if (!compared_bytes)
		warnings_add(
			search->options->warnings,
			"%s: has no build id, so only its section sizes show that %s belongs to "
			"it; link with --build-id",
			binary->path, candidate->path);
	return OF_OK;
}

static enum of_status verify(const struct search *search, struct binary *candidate,
			     struct of_error *err)
{
	const struct binary *binary = search->binary;
	if (!binary->build_id && !candidate->build_id)
		return verify_without_build_id(search, candidate, err);
	if (text_equals(binary->build_id, candidate->build_id))
		return OF_OK;
	return FAIL(err, OF_E_INPUT,
		    "%s: not the debug file of %s: its build id is %s, not %s; use the debug file "
		    "of that very build",
		    candidate->path, binary->path,
		    candidate->build_id ? candidate->build_id : "none",
		    binary->build_id ? binary->build_id : "none");
}

static enum of_status attach(const struct search *search, const char *path, struct of_error *err)
{
	struct binary *binary = search->binary;
	AUTO(binary) struct binary *candidate = NULL;
	TRY(binary_open_layout(path, &candidate, err));
	TRY(verify(search, candidate, err));
	if (!elf_file_has_symbols(candidate->elf) && !elf_has_dwarf(candidate->elf))
		return FAIL(err, OF_E_NO_SYMBOLS,
			    "%s: stripped too; make the debug file before strip, with objcopy "
			    "--only-keep-debug",
			    path);
	TRY(arena_string(&binary->arena, path, &binary->debug_path, err));
	binary->debug_elf = TAKE(candidate->elf);
	return OF_OK;
}

static enum of_status add_candidate(struct search *search, const char *directory,
				    const char *subdirectory, const char *name,
				    struct of_error *err)
{
	const char *path;
	TRY(arena_format(&search->arena, &path, err, "%s%s/%s", directory, subdirectory, name));
	return ARRAY_PUSH(search->candidates, path, err);
}

/* A store is laid out as /usr/lib/debug is. @home is the binary's directory on its own system. */
static enum of_status add_store(struct search *search, const char *store, const char *home,
				struct of_error *err)
{
	const char *id = search->binary->build_id, *name;
	if (id) {
		TRY(arena_format(&search->arena, &name, err, "%.2s/%s.debug", id, id + 2));
		TRY(add_candidate(search, store, "/.build-id", name, err));
	}
	return search->link.name ? add_candidate(search, store, home, search->link.name, err)
				 : OF_OK;
}

/* @root stands for /, as the top of an unpacked package does. */
static enum of_status add_system_store(struct search *search, const char *root, const char *home,
				       struct of_error *err)
{
	const char *store;
	TRY(arena_format(&search->arena, &store, err, "%s" SYSTEM_DEBUG_DIRECTORY, root));
	return add_store(search, store, home, err);
}

static enum of_status add_if_same_build(struct search *search, const char *directory,
					const char *name, struct of_error *err)
{
	const char *path, *build_id = NULL;
	TRY(path_join(&search->arena, directory, name, &path, err));
	Elf *elf;
	enum of_status status =
		path_is_regular_file(path) ? elf_file_open(path, &elf, NULL) : OF_E_INPUT;
	if (status != OF_OK)
		return status == OF_E_NO_MEMORY ? FAIL_NO_MEMORY(err) : OF_OK;
	status = elf_file_build_id(elf, &search->arena, &build_id, err);
	elf_end(elf);
	TRY(status);
	return text_equals(build_id, search->binary->build_id)
		       ? ARRAY_PUSH(search->candidates, path, err)
		       : OF_OK;
}

/* In a directory that the user names, a debug file may be called anything. */
static enum of_status add_files_of_same_build(struct search *search, const char *directory,
					      struct of_error *err)
{
	struct dirent **entries;
	int count = scandir(directory, &entries, NULL, alphasort);
	if (count < 0)
		return FAIL_SYSTEM(err, "%s: cannot read", directory);
	enum of_status status = OF_OK;
	for (int i = 0; i < count; i++) {
		if (status == OF_OK)
			status = add_if_same_build(search, directory, entries[i]->d_name, err);
		free(entries[i]);
	}
	free(entries);
	return status;
}

static const char *without_root(const char *directory, const char *root)
{
	AUTO_FREE char *real_root = root ? realpath(root, NULL) : NULL;
	const char *rest = real_root ? text_after(directory, real_root) : NULL;
	return rest && (!*rest || *rest == '/') ? rest : directory;
}

static enum of_status list_candidates(struct search *search, struct of_error *err)
{
	const struct binary_options *options = search->options;
	AUTO_FREE char *real_path = realpath(search->binary->path, NULL);
	const char *path = real_path ? real_path : search->binary->path;
	const char *slash = strrchr(path, '/'), *directory = ".", *link = search->link.name;
	if (slash)
		TRY(arena_copy(&search->arena, path, slash - path, &directory, err));
	const char *home = without_root(directory, options->root);

	if (options->debug_file) {
		TRY(add_store(search, options->debug_file, home, err));
		TRY(add_system_store(search, options->debug_file, home, err));
		if (link)
			TRY(add_candidate(search, options->debug_file, "", link, err));
		if (search->binary->build_id)
			TRY(add_files_of_same_build(search, options->debug_file, err));
	}
	if (link) {
		TRY(add_candidate(search, directory, "", link, err));
		TRY(add_candidate(search, directory, "/.debug", link, err));
	}
	if (options->root)
		TRY(add_system_store(search, options->root, home, err));
	return add_system_store(search, "", home, err);
}

static enum of_status try_candidates(const struct search *search, struct of_error *err)
{
	struct of_error refusal = {0};
	ARRAY_EACH (path, search->candidates) {
		/* A debug link may have the binary's own name, to be found in another directory. */
		if (!path_is_regular_file(*path) || paths_are_one_file(*path, search->binary->path))
			continue;
		enum of_status status = attach(search, *path, &refusal);
		if (status == OF_OK)
			return OF_OK;
		if (status == OF_E_NO_MEMORY)
			return FAIL_NO_MEMORY(err);
	}
	if (refusal.status == OF_OK)
		return OF_OK;
	if (!elf_file_has_symbols(search->binary->elf) &&
	    !elf_section_has_text(search->binary->elf, ".gnu_debugdata", NULL))
		return FAIL(err, OF_E_NO_SYMBOLS, "%s: stripped, and its debug file is refused: %s",
			    search->binary->path, refusal.message);
	warnings_add(search->options->warnings, "%s", refusal.message);
	return OF_OK;
}

enum of_status debug_file_attach(struct binary *binary, const struct binary_options *options,
				 struct of_error *err)
{
	SCOPED(search)
	struct search search = {
		.binary = binary, .options = options, .link = read_debug_link(binary->elf)};
	TRY(arena_string(&binary->arena, options->debug_file, &binary->debug_directories[0], err));
	TRY(arena_string(&binary->arena, options->root, &binary->debug_directories[1], err));
	if (options->debug_file && !path_is_directory(options->debug_file))
		return attach(&search, options->debug_file, err);
	if (elf_file_has_symbols(binary->elf) && elf_has_dwarf(binary->elf))
		return OF_OK;
	TRY(list_candidates(&search, err));
	return try_candidates(&search, err);
}

enum of_status debug_file_attach_embedded(struct binary *binary, struct of_error *err)
{
	Elf_Scn *section = elf_section_find(binary->elf, ".gnu_debugdata", &(GElf_Shdr){0});
	if (!section || binary->debug_elf)
		return OF_OK;
	struct section_content content;
	TRY(unpack_xz_section(section, &binary->arena, &content, err));
	errno = 0;
	binary->debug_elf = content.bytes ? elf_memory((char *)content.bytes, content.size) : NULL;
	binary->debug_path = binary->path;
	if (binary->debug_elf && elf_file_has_symbols(binary->debug_elf))
		return OF_OK;
	if (errno == ENOMEM)
		return FAIL_NO_MEMORY(err);
	return FAIL(err, OF_E_NO_SYMBOLS,
		    "%s: stripped, and the symbols in its .gnu_debugdata are " UNPACK_FAILURE
		    "; name its "
		    "debug file with --debug-file, or use the binary from before strip",
		    binary->path);
}
