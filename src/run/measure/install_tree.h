/* A directory of programs and libraries, which is run from where it lies. */
#ifndef RUN_MEASURE_INSTALL_TREE_H
#define RUN_MEASURE_INSTALL_TREE_H

#include "base/arena.h"
#include "base/text.h"

struct install_tree {
	const char *name;
	char *root;	      /* absolute, and without links */
	text_array libraries; /* the files and links named lib*.so*, those nearest the root first */
	text_buffer library_path; /* their directories, for LD_LIBRARY_PATH */
	struct arena arena;
};

/* Fills in a zeroed @tree. */
enum of_status install_tree_open(struct install_tree *tree, const char *path, struct of_error *err);
void install_tree_deinit(struct install_tree *tree);

/* An absolute @name stands for itself, and any other for a file in the tree or its bin or sbin. */
enum of_status install_tree_find_program(struct install_tree *tree, const char *name,
					 const char **path, struct of_error *err);

/* Fails if the tree has its own copy of @library, which @program loads from elsewhere. */
enum of_status install_tree_check_loaded(const struct install_tree *tree, const char *program,
					 const char *library, struct of_error *err);

#endif
