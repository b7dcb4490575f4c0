#include "binary/elf_tree.h"

#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/directory.h"
#include "base/groups.h"
#include "base/path.h"
#include "base/text.h"
#include "binary/builder.h"
#include "binary/elf_file.h"

#define THIN_ARCHIVE_MAGIC "!<thin>\n"
/* Enough to hold the build id, so that different files are seldom read whole. */
#define HEAD_SIZE 4096

enum content {
	CONTENT_OTHER,
	CONTENT_UNLINKED,
	CONTENT_LINKED
};

/* A file or directory of the file system, under any of its names. */
struct node {
	tree_file_array *list; /* NULL unless it is a linked ELF file */
	uint32_t index;
};

struct walk {
	struct elf_tree *tree;
	const struct warnings *warnings;
	text_array roots; /* the caller's paths, with their links followed */
	struct id_table inodes;
	ARRAY(struct node) nodes; /* by the id of the inode */
	struct groups heads;	/* the first node with each size and head, until another has them */
	struct groups contents; /* the nodes that share their head, by all their bytes */
	struct id_table paths;	/* those that are listed: the caller's may overlap */
};

static void walk_deinit(struct walk *walk)
{
	free(walk->roots.items);
	id_table_deinit(&walk->inodes);
	free(walk->nodes.items);
	groups_deinit(&walk->heads);
	groups_deinit(&walk->contents);
	id_table_deinit(&walk->paths);
}

static enum of_status read_content(const char *path, enum content *out, struct of_error *err)
{
	uint8_t head[EI_NIDENT + 2] = {0};
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	bool was_read = descriptor >= 0 && read(descriptor, head, sizeof head) >= 0;
	enum of_status status = was_read ? OF_OK : FAIL_SYSTEM(err, "%s: cannot read", path);
	if (descriptor >= 0)
		close(descriptor);
	const uint8_t *field = head + EI_NIDENT;
	unsigned type =
		head[EI_DATA] == ELFDATA2MSB ? field[0] << 8 | field[1] : field[1] << 8 | field[0];
	*out = CONTENT_OTHER;
	if (memcmp(head, ARMAG, SARMAG) == 0 || memcmp(head, THIN_ARCHIVE_MAGIC, SARMAG) == 0)
		*out = CONTENT_UNLINKED;
	else if (memcmp(head, ELFMAG, SELFMAG) == 0 && type != ET_CORE)
		*out = type == ET_REL ? CONTENT_UNLINKED : CONTENT_LINKED;
	return status;
}

/* A debug file keeps the headers of the sections that are loaded, without their bytes. */
static bool is_debug_file(const struct binary *binary)
{
	bool was_emptied = false;
	ARRAY_EACH (section, binary->sections) {
		if (!section->executable && !text_equals(section->name, ".dynamic"))
			continue;
		if (section->in_file && section->size)
			return false;
		was_emptied |= !section->in_file;
	}
	return was_emptied;
}

static enum of_status compare_bytes(const char *path, const char *bytes, size_t size, bool *same,
				    struct of_error *err)
{
	Elf *elf;
	TRY(elf_file_open(path, &elf, err));
	size_t other_size;
	const char *other = elf_rawfile(elf, &other_size);
	*same = other && other_size == size && memcmp(other, bytes, size) == 0;
	elf_end(elf);
	return OF_OK;
}

static const char *path_of_node(const struct walk *walk, uint32_t id)
{
	const struct node *node = &walk->nodes.items[id];
	return node->list->items[node->index].path;
}

static enum of_status file_by_content(struct walk *walk, uint32_t id, struct of_error *err)
{
	Elf *elf;
	TRY(elf_file_open(path_of_node(walk, id), &elf, err));
	size_t size = 0;
	const char *bytes = elf_rawfile(elf, &size);
	uint64_t key = digest_add_bytes(0, bytes, size);
	elf_end(elf);
	return groups_add(&walk->contents, &key, sizeof key, id, err);
}

/* Gives the earlier node that has these bytes. If there is none, @id is filed and given. */
static enum of_status find_original(struct walk *walk, uint32_t id, const char *bytes, size_t size,
				    uint32_t *out, struct of_error *err)
{
	*out = id;
	uint64_t key = digest_add_bytes(size, bytes, size < HEAD_SIZE ? size : HEAD_SIZE);
	uint32_t head = groups_find(&walk->heads, &key, sizeof key);
	if (head == NO_INDEX)
		return groups_add(&walk->heads, &key, sizeof key, id, err);
	uint32_t first = groups_take(&walk->heads, head);
	if (first != NO_INDEX)
		TRY(file_by_content(walk, first, err));
	key = digest_add_bytes(0, bytes, size);
	const struct group_link *link =
		groups_first(&walk->contents, groups_find(&walk->contents, &key, sizeof key));
	for (; link; link = groups_next(&walk->contents, link)) {
		bool same;
		TRY(compare_bytes(path_of_node(walk, link->value), bytes, size, &same, err));
		if (same) {
			*out = link->value;
			return OF_OK;
		}
	}
	return groups_add(&walk->contents, &key, sizeof key, id, err);
}

/* Makes the node @id stand for an earlier file with the same bytes, or else for a new one. */
static enum of_status add_linked(struct walk *walk, const char *path, uint32_t id,
				 struct of_error *err)
{
	AUTO(binary) struct binary *binary = NULL;
	TRY(binary_open_layout(path, &binary, err));
	size_t size = 0;
	const char *bytes = elf_rawfile(binary->elf, &size);
	uint32_t original;
	TRY(find_original(walk, id, bytes, size, &original, err));
	if (original != id) {
		walk->nodes.items[id] = walk->nodes.items[original];
		return OF_OK;
	}
	struct elf_tree *tree = walk->tree;
	tree_file_array *list = is_debug_file(binary) ? &tree->debug_files : &tree->files;
	struct tree_file file = {.is_outside = true};
	TRY(arena_string(&tree->arena, binary->build_id, &file.build_id, err));
	walk->nodes.items[id] = (struct node){list, list->count};
	return ARRAY_PUSH(*list, file, err);
}

static enum of_status find_node(struct walk *walk, const struct stat *status, uint32_t *id,
				bool *is_new, struct of_error *err)
{
	uint64_t key[] = {status->st_dev, status->st_ino};
	TRY(id_table_add(&walk->inodes, key, sizeof key, id, err));
	*is_new = *id == walk->nodes.count;
	return ARRAY_EXTEND(walk->nodes, (size_t)*id + 1, err);
}

static bool leads_outside(const struct walk *walk, const char *path)
{
	AUTO_FREE char *target = realpath(path, NULL);
	ARRAY_EACH (root, walk->roots) {
		const char *rest = target ? text_after(target, *root) : NULL;
		if (rest && (!*rest || *rest == '/' || text_equals(*root, "/")))
			return false;
	}
	return true;
}

static enum of_status add_path(struct walk *walk, struct tree_file *file, const char *path,
			       struct of_error *err)
{
	uint32_t known = walk->paths.count, id;
	TRY(id_table_add_text(&walk->paths, path, &id, err));
	if (id < known)
		return OF_OK;
	TRY(arena_string(&walk->tree->arena, path, &path, err));
	bool linked = path_is_link(path);
	if (!file->path || (!linked && path_is_link(file->path)))
		file->path = path;
	file->is_outside &= linked && leads_outside(walk, path);
	return ARRAY_PUSH(file->paths, path, err);
}

static enum of_status visit_file(struct walk *walk, const char *path, const struct stat *status,
				 struct of_error *err)
{
	uint32_t id;
	bool is_new;
	TRY(find_node(walk, status, &id, &is_new, err));
	enum content content = CONTENT_OTHER;
	if (is_new)
		TRY(read_content(path, &content, err));
	if (content == CONTENT_LINKED)
		TRY(add_linked(walk, path, id, err));
	walk->tree->unlinked_count += content == CONTENT_UNLINKED;
	struct node node = walk->nodes.items[id];
	return node.list ? add_path(walk, &node.list->items[node.index], path, err) : OF_OK;
}

static enum of_status visit_link(struct walk *walk, const char *path, struct of_error *err)
{
	struct stat status;
	if (stat(path, &status) != 0)
		return errno == ENOENT || errno == ENOTDIR || errno == ELOOP
			       ? OF_OK
			       : FAIL_SYSTEM(err, "%s: cannot read", path);
	if (S_ISDIR(status.st_mode) && leads_outside(walk, path))
		warnings_add(walk->warnings,
			     "%s: a link to a directory elsewhere, which is not searched; name it "
			     "too if it belongs to the tree",
			     path);
	return S_ISREG(status.st_mode) ? visit_file(walk, path, &status, err) : OF_OK;
}

static enum of_status visit_entry(void *context, const char *path, const struct stat *status,
				  struct of_error *err)
{
	if (S_ISLNK(status->st_mode))
		return visit_link(context, path, err);
	return S_ISREG(status->st_mode) ? visit_file(context, path, status, err) : OF_OK;
}

static enum of_status add_root(struct walk *walk, const char *path, struct of_error *err)
{
	AUTO_FREE char *real = realpath(path, NULL);
	if (!real)
		return FAIL_SYSTEM(err, "%s: cannot open", path);
	enum content content = CONTENT_OTHER;
	if (path_is_regular_file(path))
		TRY(read_content(path, &content, err));
	if (content != CONTENT_LINKED && !path_is_directory(path))
		return FAIL(err, OF_E_INPUT,
			    "%s: %s; name a program, a shared library, or a directory of them",
			    path,
			    content == CONTENT_UNLINKED ? "an object file or an archive"
							: "not an ELF file");
	const char *root;
	TRY(arena_string(&walk->tree->arena, real, &root, err));
	return ARRAY_PUSH(walk->roots, root, err);
}

enum of_status elf_tree_read(const char *const *paths, size_t count,
			     const struct warnings *warnings, struct elf_tree *tree,
			     struct of_error *err)
{
	SCOPED(walk) struct walk walk = {.tree = tree, .warnings = warnings};
	for (size_t i = 0; i < count; i++)
		TRY(add_root(&walk, paths[i], err));
	for (size_t i = 0; i < count; i++)
		TRY(directory_walk(paths[i], visit_entry, &walk, err));
	return OF_OK;
}

void elf_tree_deinit(struct elf_tree *tree)
{
	ARRAY_EACH (file, tree->files)
		free(file->paths.items);
	ARRAY_EACH (file, tree->debug_files)
		free(file->paths.items);
	free(tree->files.items);
	free(tree->debug_files.items);
	arena_deinit(&tree->arena);
}
