#include "run/measure/process_tree.h"

#include <errno.h>
#include <stdlib.h>

#include "base/text.h"

enum {
	BYTES_PER_KIB = 1024
};

struct kinship {
	pid_t process, parent;
};

typedef ARRAY(struct kinship) kinship_array;

struct process_list process_list_open(void)
{
	return (struct process_list){opendir("/proc")};
}

pid_t process_list_next(struct process_list *list)
{
	for (struct dirent *entry; list->directory && (entry = readdir(list->directory));) {
		const char *cursor = entry->d_name;
		uint64_t process;
		if (scan_decimal(&cursor, &process))
			return (pid_t)process;
	}
	return 0;
}

void process_list_deinit(struct process_list *list)
{
	if (list->directory)
		closedir(list->directory);
}

static FILE *open_file_of(pid_t process, const char *name)
{
	char path[64];
	snprintf(path, sizeof path, "/proc/%d/%s", process, name);
	return fopen(path, "re");
}

/* From "PID (NAME) STATE PARENT ...", where the name may hold any character. 0 if it has gone. */
static pid_t parent_of(pid_t process)
{
	FILE *file = open_file_of(process, "stat");
	if (!file)
		return 0;
	char head[128];
	head[fread(head, 1, sizeof head - 1, file)] = '\0';
	fclose(file);
	const char *name_end = strrchr(head, ')');
	size_t skipped = strlen(") S ");
	return name_end && strlen(name_end) > skipped ? (pid_t)strtol(name_end + skipped, NULL, 10)
						      : 0;
}

/* @line is "START-END rwxp OFFSET DEVICE INODE PATH". */
static bool maps_code(const char *line)
{
	char permissions[5], inode[2];
	return sscanf(line, "%*s %4s %*s %*s %1s", permissions, inode) == 2 &&
	       strchr(permissions, 'x') && inode[0] != '0';
}

static void add_mappings(FILE *file, struct tree_memory *memory)
{
	AUTO_FREE char *line = NULL;
	bool is_code = false, has_any = false;
	for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
		const char *cursor = line, *figure = text_after(line, "Pss:");
		uint64_t start;
		if (figure) {
			uint64_t bytes = strtoull(figure, NULL, 10) * BYTES_PER_KIB;
			memory->bytes += bytes;
			memory->code_bytes += is_code ? bytes : 0;
			has_any = true;
		} else if (scan_hex(&cursor, &start) && *cursor == '-') {
			is_code = maps_code(line);
		}
	}
	memory->processes += has_any;
}

static enum of_status add_process(pid_t process, struct tree_memory *memory, struct of_error *err)
{
	FILE *file = open_file_of(process, "smaps");
	if (!file && (errno == ENOENT || errno == ESRCH))
		return OF_OK;
	if (!file)
		return FAIL(err, OF_E_SYSTEM,
			    "/proc/%d/smaps: cannot read the memory of this process of the build "
			    "(%s); have it keep the user that starts it, or measure as root",
			    process, strerror(errno));
	add_mappings(file, memory);
	fclose(file);
	return OF_OK;
}

static enum of_status list_kinships(kinship_array *all, struct of_error *err)
{
	SCOPED(process_list) struct process_list list = process_list_open();
	for (pid_t process; (process = process_list_next(&list));)
		TRY(ARRAY_PUSH(*all, ((struct kinship){process, parent_of(process)}), err));
	return all->count ? OF_OK
			  : FAIL(err, OF_E_SYSTEM,
				 "/proc: shows no process; mount it, to measure memory");
}

enum of_status process_tree_memory(pid_t root, struct tree_memory *memory, struct of_error *err)
{
	*memory = (struct tree_memory){0};
	AUTO_FREE kinship_array all = {0};
	TRY(list_kinships(&all, err));
	AUTO_FREE ARRAY(pid_t) tree = {0};
	TRY(ARRAY_PUSH(tree, root, err));
	for (size_t i = 0; i < tree.count; i++)
		ARRAY_EACH (kinship, all) {
			if (kinship->parent != tree.items[i])
				continue;
			kinship->parent = 0;
			TRY(ARRAY_PUSH(tree, kinship->process, err));
			TRY(add_process(kinship->process, memory, err));
		}
	return OF_OK;
}
