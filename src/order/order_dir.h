/*
 * An order directory has the order files of a whole build. This is the one rule for which of them
 * belongs to a program or library, wherever that is: in a trace, in a link, or installed.
 *
 * A file's order is NAME.order. NAME is the file's name without what a build system adds to it:
 *
 *   libz.so.1.2.3                    libz.so    the numbers after .so
 *   .libs/lt-jq, .libs/4711-lt-jq    jq         libtool's copy for running in the build tree
 *   deps/rg-0123456789abcdef         rg         Cargo's hash; a `_` here also stands for a `-`
 *
 * NAME.order is for every file of that name. To tell two apart, their orders are put in
 * subdirectories: auth/plugin.so.order is only for a plugin.so in a directory called auth, and it
 * wins over plugin.so.order. The directories .libs and deps of the table do not count.
 */
#ifndef ORDER_ORDER_DIR_H
#define ORDER_ORDER_DIR_H

#include "base/arena.h"
#include "base/array.h"

#define ORDER_SUFFIX ".order"

/* @path with NAME for its file name: "/b/src/.libs/lt-jq" gives "/b/src/jq". */
enum of_status order_dir_plain_path(const char *path, struct arena *arena, const char **out,
				    struct of_error *err);

/* Fails if @directory is not there, so that a misspelt one is not taken for an empty one. */
enum of_status order_dir_require(const char *directory, struct of_error *err);

/*
 * The path of the order in @directory for the file @path, which need not exist yet; or NULL if it
 * has none. The directory is required.
 */
enum of_status order_dir_find(const char *directory, const char *path, struct arena *arena,
			      const char **out, struct of_error *err);

/* The same for the order that is called exactly @name, such as "auth/plugin.so". */
enum of_status order_dir_find_name(const char *directory, const char *name, struct arena *arena,
				   const char **out, struct of_error *err);

/* Appends the path of every order in @directory to @out, in a stable order. */
enum of_status order_dir_list(const char *directory, struct arena *arena, text_array *out,
			      struct of_error *err);

/* "auth/plugin.so", for one of the paths that the functions above have given. */
enum of_status order_dir_name_of(const char *directory, const char *order, struct arena *arena,
				 const char **out, struct of_error *err);

#endif
