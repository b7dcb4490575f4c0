#include "run/record/targets.h"

#include <gelf.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "binder/binder.h"
#include "run/record/snapshot.h"

/* A file can be rewritten between two loads, and be given its old size and date. */
struct file_key {
	uint64_t device, inode, size, seconds, nanoseconds;
};

static struct file_key key_of(const struct stat *file)
{
	return (struct file_key){file->st_dev, file->st_ino, file->st_size, file->st_ctim.tv_sec,
				 file->st_ctim.tv_nsec};
}

/* Renaming or deleting a file changes its key, though not what it holds. */
static bool is_command(const struct targets *targets, const struct loaded_file *file)
{
	const struct stat *a = &targets->command_identity, *b = &file->identity;
	return text_equals(file->path, targets->command_path) ||
	       (targets->command_path && a->st_dev == b->st_dev && a->st_ino == b->st_ino &&
		a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec);
}

enum of_status targets_init(struct targets *targets, const struct record_request *request,
			    struct of_error *err)
{
	targets->request = request;
	return ARENA_ALLOCATE(&targets->arena, targets->patterns, request->module_patterns.count,
			      err);
}

void targets_deinit(struct targets *targets)
{
	ARRAY_EACH (target, targets->all) {
		site_list_free((*target)->list);
		binary_free((*target)->binary);
	}
	free(targets->all.items);
	id_table_deinit(&targets->files);
	arena_deinit(&targets->arena);
}

static enum of_status create_traps(struct targets *targets, struct target *target,
				   struct of_error *err)
{
	const struct site *sites = target->list->sites.items;
	size_t count = target->list->sites.count;
	TRY(ARENA_ALLOCATE(&targets->arena, target->traps, count, err));
	for (size_t i = 0; i < count; i++)
		for (size_t next = 1; next <= sites[i].dependents; next++)
			target->traps[i + next].state = TRAP_DEFERRED;
	return OF_OK;
}

static enum of_status read_target(struct targets *targets, struct target *target,
				  const struct loaded_file *file, struct of_error *err)
{
	const struct record_request *request = targets->request;
	const char *path = path_leads_to(file->path, &file->identity) ? file->path : file->handle;
	struct binary_options options = {.debug_file = request->debug_file,
					 .warnings = request->warnings,
					 .uses_unwind_tables = request->sites.no_symbols};
	SCOPED(snapshot) struct snapshot snapshot = snapshot_begin();
	AUTO(binary) struct binary *binary = NULL;
	TRY(request->module_patterns.count
		    ? binder_open_one_of_several(path, options, false, &binary, err)
		    : binary_open(path, &options, &binary, err));
	if (!file->is_guest && (!binary->elf || binary->machine != processor.machine ||
				gelf_getclass(binary->elf) != ELFCLASS64))
		return FAIL(err, OF_E_INPUT,
			    "%s: only 64-bit %s code can be recorded here; build it with the "
			    "instrumentation runtime",
			    file->path, processor.name);
	target->borrows_names = file->is_executed && !binary->debug_elf;
	if (!target->borrows_names)
		TRY(binary_copy_names(binary, err));
	TRY(site_list_create(binary, &request->sites, &target->list, err));
	TRY(snapshot_finish(&snapshot, binary, &file->identity, file->path, err));
	if (!target->borrows_names)
		binary_close_files(binary);
	TRY(create_traps(targets, target, err));
	target->binary = TAKE(binary);
	return OF_OK;
}

/* A file that cannot be read stays in the table, so that it is tried and reported once. */
static enum of_status add_target(struct targets *targets, const struct loaded_file *file,
				 struct target **out, struct of_error *err)
{
	struct target *target;
	TRY(ARENA_ALLOCATE(&targets->arena, target, 1, err));
	target->module = NO_INDEX;
	TRY(arena_string(&targets->arena, file->path, &target->path, err));
	TRY(ARRAY_PUSH(targets->all, target, err));
	struct file_key key = key_of(&file->identity);
	uint32_t id;
	TRY(id_table_add(&targets->files, &key, sizeof key, &id, err));
	TRY(read_target(targets, target, file, err));
	*out = target;
	return OF_OK;
}

static bool matches(const char *pattern, const struct loaded_file *file)
{
	return path_matches(pattern, file->path) ||
	       (file->name && path_matches(pattern, file->name)) ||
	       path_leads_to(pattern, &file->identity);
}

static enum of_status match_patterns(struct targets *targets, const struct loaded_file *file,
				     bool *any, struct of_error *err)
{
	const text_array *patterns = &targets->request->module_patterns;
	*any = false;
	for (size_t i = 0; i < patterns->count; i++) {
		struct pattern_outcome *outcome = &targets->patterns[i];
		if (matches(patterns->items[i], file))
			*any = outcome->matched = true;
		else if (!outcome->near_miss &&
			 strstr(path_file_name(file->path), path_file_name(patterns->items[i])))
			TRY(arena_string(&targets->arena, file->path, &outcome->near_miss, err));
	}
	return OF_OK;
}

enum of_status targets_add_command(struct targets *targets, const struct loaded_file *file,
				   const char *command_path, struct of_error *err)
{
	bool is_script =
		path_is_regular_file(command_path) && !path_leads_to(command_path, &file->identity);
	bool has_patterns = targets->request->module_patterns.count > 0;
	if (has_patterns && is_script)
		return OF_OK;
	struct target *target;
	enum of_status status = add_target(targets, file, &target, err);
	if (status == OF_OK) {
		targets->command_path = target->path;
		targets->command_identity = file->identity;
	}
	if (status == OF_OK || status == OF_E_NO_MEMORY)
		return status;
	if (has_patterns) {
		bool is_named;
		TRY(match_patterns(targets, file, &is_named, err));
		if (!is_named || status != OF_E_NO_SYMBOLS)
			return is_named ? status : OF_OK;
		warnings_add(targets->request->warnings, "not recorded: %s",
			     err ? err->message : "");
		return OF_OK;
	}
	if (is_script)
		return FAIL(err, status,
			    "%s: a script, not an ELF file, and %s, which runs it, has no symbols "
			    "to record; name the program that it starts with --module",
			    command_path, file->path);
	if (status == OF_E_NO_SYMBOLS)
		return FAIL(err, status,
			    "%s, or record with --no-symbols and name the functions later; if it "
			    "only starts or loads the code to record, name that with --module",
			    err ? err->message : "");
	return status;
}

enum of_status targets_find(struct targets *targets, const struct loaded_file *file,
			    struct target **out, struct of_error *err)
{
	*out = NULL;
	bool wanted;
	TRY(match_patterns(targets, file, &wanted, err));
	wanted |= is_command(targets, file);
	struct file_key key = key_of(&file->identity);
	uint32_t id = id_table_find(&targets->files, &key, sizeof key);
	if (id != NO_INDEX && targets->all.items[id]->binary)
		*out = targets->all.items[id];
	if (*out && (*out)->borrows_names && !file->is_executed) {
		TRY(binary_copy_names((*out)->binary, err));
		(*out)->borrows_names = false;
	}
	if (id != NO_INDEX || !wanted)
		return OF_OK;
	struct of_error cause;
	enum of_status status = add_target(targets, file, out, &cause);
	if (status == OF_E_NO_MEMORY)
		return FAIL_NO_MEMORY(err);
	if (status != OF_OK)
		warnings_add(targets->request->warnings, "not recorded: %s", cause.message);
	return OF_OK;
}
