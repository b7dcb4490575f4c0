/* Several files that appear together or not at all. Zeroed, it is empty. */
#ifndef BASE_OUTPUT_SET_H
#define BASE_OUTPUT_SET_H

#include "base/arena.h"
#include "base/array.h"
#include "base/output.h"

struct pending_file {
	const char *path, *bytes;
	size_t size;
	struct output *output;
};

struct output_set {
	ARRAY(struct pending_file) files;
	text_array made_directories;
	struct arena arena;
};

/* Copies @path and @bytes. Nothing is written yet. */
enum of_status output_set_add(struct output_set *set, const char *path, const char *bytes,
			      size_t size, struct of_error *err);
/*
 * Makes the directories and writes every file beside its place, before any is put there. A file
 * that would not change keeps its time, so that no build links again for it. Call it once.
 */
enum of_status output_set_commit(struct output_set *set, struct of_error *err);
void output_set_deinit(struct output_set *set);

#endif
