/*
 * Decides which file a module is, and how far the module's addresses hold in it.
 *
 * Two builds may be a module: the user's binary, and the file at the module's path. A reader has
 * binder_bind() find them, counts in each what agrees with the trace and what does not, and then
 * asks binding_trusted(). A build id settles the matter. Without one the reader's evidence does,
 * and where there is none, a build that is named as the module is assumed to be it.
 */
#ifndef BINDER_BINDER_H
#define BINDER_BINDER_H

#include "binary/elf_tree.h"
#include "binder/module.h"

/* What the user has said about where the modules are. Any member may be NULL. */
struct module_search {
	const char *debug_file; /* of one of the modules, or a directory of them */
	const char *root;	/* the directory that stands for the traced system's / */
	const char *kernel;
	const char *pattern; /* the modules that the user means */
	const tree_file_array
		*other_builds; /* further files, any of which may have been recorded */
};

/* What is at a module's path on this machine. */
struct module_file {
	const char *path;
	const struct binary *binary;
	enum of_status status; /* if there is no binary, this and the problem say why */
	const char *problem;
};

/* Set the first three members of a zeroed one. It opens each file once, and owns what it opens. */
struct binder {
	const struct binary *binary; /* the user's, or NULL */
	struct module_search search;
	const struct warnings *warnings;

	struct id_table paths;
	ARRAY(struct module_file) files;
	struct arena arena;
};

/* What a format can show about a build. */
enum evidence {
	EVIDENCE_PATH,	 /* nothing but a reason against it, such as the wrong processor */
	EVIDENCE_NAMES,	 /* names at their addresses, of which a profiler may give only low bits */
	EVIDENCE_STARTS, /* addresses, half of which must be where a function starts */
	EVIDENCE_LAYOUT, /* a build id whenever the file had one, and otherwise its segments */
};

struct build {
	const struct binary *binary; /* or NULL */
	enum evidence evidence;
	bool is_named;	/* by the user or by the trace, for this module */
	bool is_chosen; /* it is the user's binary, and is named */
	bool has_same_id, has_other_id;
	size_t agreed, disagreed; /* the reader's counts */
};

#define BUILDS_PER_MODULE 2

struct binding {
	struct build builds[BUILDS_PER_MODULE]; /* the first wins a tie */
	struct module_file file; /* zeroed if it was not needed, or there can be none */
};

void binder_deinit(struct binder *binder);

/* A file that is missing or of no use is no failure. */
enum of_status binder_bind(struct binder *binder, const struct module *module,
			   enum evidence evidence, struct binding *binding, struct of_error *err);

/* Whether the module's addresses are known to hold in the build. */
bool build_is_proven(const struct build *build);
/* The build to look the module's addresses up in, given the evidence so far; or NULL. */
const struct build *binding_trusted(const struct binding *binding);

/* Opens the file at the module's path, whichever build it is now. */
enum of_status binder_open(struct binder *binder, const struct module *module,
			   const struct binary **out, struct of_error *err);

/*
 * The file with the module's build id: the one at its path, or one of the user's other builds. NULL
 * if there is none.
 */
enum of_status binder_open_recorded(struct binder *binder, const struct module *module,
				    const struct binary **out, struct of_error *err);
/* Opens one of the user's other builds. NULL if it is of no use. */
enum of_status binder_open_other(struct binder *binder, const struct tree_file *file,
				 const struct binary **out, struct of_error *err);

/* Fails if the user's debug file belongs to none of the modules. */
enum of_status binder_check_debug_file(struct binder *binder, const struct module *modules,
				       size_t count, struct of_error *err);

/*
 * As binary_open(), for one of several binaries. The debug file can belong to only one of them,
 * and the others do without. With @only_if_stripped, so does any that has symbols of its own.
 */
enum of_status binder_open_one_of_several(const char *path, struct binary_options options,
					  bool only_if_stripped, struct binary **out,
					  struct of_error *err);

#endif
