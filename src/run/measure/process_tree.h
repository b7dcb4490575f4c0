/* Running processes and their memory, as /proc shows them. */
#ifndef RUN_MEASURE_PROCESS_TREE_H
#define RUN_MEASURE_PROCESS_TREE_H

#include <dirent.h>
#include <sys/types.h>

#include "base/memory.h"

struct process_list {
	DIR *directory; /* NULL if /proc cannot be read, and the list is empty */
};

struct process_list process_list_open(void);
/* 0 after the last. */
pid_t process_list_next(struct process_list *list);
void process_list_deinit(struct process_list *list);

/* Proportional: a page that N processes map counts as 1/N in each. */
struct tree_memory {
	uint64_t bytes;
	uint64_t code_bytes; /* in executable mappings of files */
	size_t processes;
};

/* Adds up the descendants of @root, without @root itself. */
enum of_status process_tree_memory(pid_t root, struct tree_memory *memory, struct of_error *err);

#endif
