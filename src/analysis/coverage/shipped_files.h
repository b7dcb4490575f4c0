/*
 * The files of a tree, with the copies of each build taken together: those with one build id or,
 * where there is none, those that load the same. They may differ in being stripped.
 */
#ifndef ANALYSIS_COVERAGE_SHIPPED_FILES_H
#define ANALYSIS_COVERAGE_SHIPPED_FILES_H

#include "analysis/coverage/coverage.h"
#include "binary/elf_tree.h"

struct shipped_file {
	const char *path;     /* the first of its copies that the filters keep, or else the first */
	const char *build_id; /* or NULL */
	uint64_t image;	      /* binary_image_digest(), if it has no build id */
	text_array copies;    /* those that differ in their bytes */
	bool is_kept;
};

struct shipped_files {
	struct elf_tree tree;
	ARRAY(struct shipped_file) list;
};

/*
 * Fills in zeroed @files from coverage->options.shipped. A file with the build id of another and
 * other code is noted in @coverage as one that cannot be counted.
 */
enum of_status shipped_files_read(struct shipped_files *files, struct coverage *coverage,
				  struct of_error *err);
void shipped_files_deinit(struct shipped_files *files);

/* The debug file in the tree that has the build id of @file, or else lies beside it; or NULL. */
const char *shipped_debug_file(const struct shipped_files *files, const struct shipped_file *file);

#endif
