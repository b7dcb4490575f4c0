/*
 * What every job starts from. A job is the work of one command, without its option tables and its
 * printing. It fills in a zeroed struct, which must not move and is released with its _deinit(),
 * after a failure too. Jobs keep no other state, so one can run for each module in turn.
 */
#ifndef JOBS_INPUTS_H
#define JOBS_INPUTS_H

#include "binary/elf_tree.h"
#include "linker/map.h"
#include "order/blocks/list.h"
#include "order/resolve.h"

struct job_context {
	struct binary_options opening; /* for the main binary */
	const struct warnings *warnings;
	void (*announce)(const char *step); /* told of each long step, then of NULL; or NULL */
	/* Set for a module of a product: the separate debug files that were found with it. */
	const tree_file_array *debug_files;
};

static inline void job_announce(const struct job_context *context, const char *step)
{
	if (context->announce)
		context->announce(step);
}

/* Opens the binary that a job is about. */
enum of_status open_main_binary(const struct job_context *context, const char *path,
				struct binary **out, struct of_error *err);
/*
 * Opens a binary beside the main one, with the debug file only if it has no symbols otherwise. A
 * NULL @path leaves *@out alone.
 */
enum of_status open_other_binary(const struct job_context *context, const char *path,
				 struct binary **out, struct of_error *err);

/* Any of these may be NULL. A map needs a binary. */
struct order_files {
	const char *order, *binary, *old_binary, *map;
	const struct binary *open_binary; /* in place of `binary` */
	const char *blocks;
};

struct order_inputs {
	struct order *order;
	const struct binary *binary;
	struct binary *old_binary, *own_binary;
	struct link_map *map;
	const struct block_list *blocks; /* NULL if none was named */
	struct block_list own_blocks;
	struct resolved_order resolved; /* if there are both an order and a binary */
};

/* NULL @resolving means the defaults. The old binary is added to it. */
enum of_status order_inputs_open(struct order_inputs *inputs, const struct job_context *context,
				 const struct order_files *files,
				 const struct resolve_options *resolving, struct of_error *err);
void order_inputs_deinit(struct order_inputs *inputs);

#endif
