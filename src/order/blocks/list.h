/*
 * A block list names the basic blocks that ran, in clusters. clang reads it, leaves a function its
 * first cluster, makes a part `f.__part.N` of each further one, and moves the other blocks to a
 * cold part. Comments, which clang skips, say which code it was made from.
 */
#ifndef ORDER_BLOCKS_LIST_H
#define ORDER_BLOCKS_LIST_H

#include <stdio.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/input.h"

#define BLOCK_LIST_SUFFIX ".blocks"

/* clang applies it to every function that has one of the names, and is in the unit. */
struct block_entry {
	const char *unit; /* a source file, or NULL for any */
	text_array names;
	index_array ids;	    /* in the order that the blocks are to have; the first is 0 */
	index_array cluster_starts; /* in `ids`, of each cluster after the first */
	ARRAY(uint64_t) shapes;	    /* block_code_shape() of each function that it was made for */
	uint64_t line;
};

struct block_list {
	const char *path;
	ARRAY(struct block_entry) entries;
	struct arena arena;
};

/* These fill in a zeroed @list. */
enum of_status block_list_read(struct block_list *list, const char *path, struct of_error *err);
enum of_status block_list_parse(struct block_list *list, struct input *input, struct of_error *err);
void block_list_deinit(struct block_list *list);

/* Whether any function has more than one cluster. */
bool block_list_has_parts(const struct block_list *list);

/* The text of the file, to be released with free(). */
enum of_status block_list_text(const struct block_list *list, char **text, struct of_error *err);

/* Whether a name or a unit can stand in a list, which has no way to quote. */
bool block_list_can_hold(const char *word);

/* Where @directory has the list for the order called @name, such as "auth/plugin.so". */
enum of_status block_list_path(const char *directory, const char *name, struct arena *arena,
			       const char **out, struct of_error *err);
/*
 * The list in @directory that goes with @order, which is in @order_directory; or NULL if there is
 * none. The directory is required.
 */
enum of_status block_list_find(const char *directory, const char *order_directory,
			       const char *order, struct arena *arena, const char **out,
			       struct of_error *err);

#endif
