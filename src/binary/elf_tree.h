/*
 * The ELF programs and shared libraries under some paths, such as an install tree.
 *
 * A path that the caller gives is followed wherever it leads. A symbolic link that is met on the
 * way is followed to a file, but never into a directory: that is either searched anyway, or it is
 * no part of the tree, which gets a warning. Links that lead nowhere are passed over.
 */
#ifndef BINARY_ELF_TREE_H
#define BINARY_ELF_TREE_H

#include "base/arena.h"
#include "base/array.h"

/* One file, however many symbolic links, hard links and identical copies there are of it. */
struct tree_file {
	const char *path;     /* the first of `paths` that is no symbolic link, or else the first */
	text_array paths;     /* in the order of the search */
	const char *build_id; /* or NULL */
	bool is_outside; /* only links out of the tree lead to it: it may be this machine's own */
};

typedef ARRAY(struct tree_file) tree_file_array;

/* Both lists follow the caller's paths, and within a directory the byte order of the names. */
struct elf_tree {
	tree_file_array files;	     /* programs and shared libraries, stripped or not */
	tree_file_array debug_files; /* separate debug files, which hold no code */
	size_t unlinked_count;	     /* objects and archives, which are in neither list */
	struct arena arena;
};

/*
 * Fills a zeroed @tree, which is to be released after a failure too. Each of @paths is a directory
 * or a linked ELF file. A file or directory that cannot be read fails, as does a damaged ELF file.
 */
enum of_status elf_tree_read(const char *const *paths, size_t count,
			     const struct warnings *warnings, struct elf_tree *tree,
			     struct of_error *err);
void elf_tree_deinit(struct elf_tree *tree);

#endif
