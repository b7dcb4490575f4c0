/*
 * The files of a product, for the jobs in this directory. Each of those runs the job for one binary
 * on every module. A module that fails is noted in the result, and the others go on.
 */
#ifndef JOBS_PRODUCT_FILES_H
#define JOBS_PRODUCT_FILES_H

#include "analysis/product.h"
#include "binder/module.h"
#include "jobs/inputs.h"

struct ordered_file {
	const char *name, *order, *binary;
};

/* A build tree or an install tree. */
struct product_tree {
	const char *title; /* for messages; NULL if no tree was read */
	struct elf_tree elf;
	/* Only with an order directory: */
	ARRAY(struct ordered_file) ordered;
	text_array without_order;
};

/* Zeroed, then given to product_files_init(). It must not move. */
struct product_files {
	struct job_context context; /* for the modules' jobs: it has the trees' debug files */
	struct product_tree new, old;
	tree_file_array debug_files;
};

void product_files_init(struct product_files *files, const struct job_context *context);
/* Reads `new` or `old`, unless there is no path, and finds their orders unless that is NULL. */
enum of_status product_files_read(struct product_files *files, struct product_tree *tree,
				  const char *const *paths, size_t count, const char *order_dir,
				  struct of_error *err);
void product_files_deinit(struct product_files *files);

/* The one binary that has the order called @name, or NULL. Several are a failure. */
enum of_status product_tree_find_ordered(const struct product_tree *tree, const char *name,
					 const char **out, struct of_error *err);
/* The binary that a traced @module is a build of, or NULL. Several are a failure. */
enum of_status product_tree_find_module(struct product_tree *tree, const struct module *module,
					const char **out, struct of_error *err);

/* What `check` and `patch` are given. */
struct product_request {
	const char *order_dir;
	const char *const *paths;
	size_t path_count;
	const char *old_tree; /* or NULL */
};

/*
 * Reads both trees, and gives @result a module for each binary that has an order and a failed one
 * for each order that has no binary.
 */
enum of_status product_files_pair(struct product_files *files,
				  const struct product_request *request,
				  struct product_result *result, struct of_error *err);

#endif
