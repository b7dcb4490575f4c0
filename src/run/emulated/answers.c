/* The recorder's side of qemu_plugin/requests.h. A module there is an index of the targets. */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "qemu_plugin/requests.h"
#include "run/emulated/emulation.h"
#include "run/record/open_file.h"

/* qemu maps the guest's files as the guest asks, though never as code, so its own list has them. */
struct guest_mapping {
	uint64_t start, end, file_offset;
	struct open_file
		open; /* no path if no file is mapped, and no handle if it is out of reach */
};

static void guest_mapping_deinit(struct guest_mapping *mapping)
{
	open_file_deinit(&mapping->open);
}

/* The link is exact even for a deleted file, but only a privileged user can follow it. */
static void find_file(const struct emulation *emulation, const struct task *task,
		      const struct mapping *mapping, struct open_file *open)
{
	char link[sizeof "map_files/-" + 32];
	snprintf(link, sizeof link, "map_files/%" PRIx64 "-%" PRIx64, mapping->start, mapping->end);
	if (!open_file_by_link(task->id, link, open) &&
	    !open_file_by_mapping(task->id, mapping, open))
		open->file.handle = NULL;
	open->file.is_guest = true;
	if (text_ends_with(open->path, " (deleted)"))
		open->path[strlen(open->path) - strlen(" (deleted)")] = '\0';
	ARRAY_EACH (name, emulation->names)
		if (open->file.handle)
			open_file_offer_name(open, task->id, *name);
}

static bool find_mapping(const struct emulation *emulation, const struct task *task,
			 uint64_t address, struct guest_mapping *out)
{
	SCOPED(proc_lines) struct proc_lines mappings = proc_open_mappings(task->id);
	for (struct mapping mapping; proc_next_mapping(&mappings, &mapping);) {
		if (address < mapping.start || address >= mapping.end)
			continue;
		out->start = mapping.start;
		out->end = mapping.end;
		out->file_offset = mapping.file_offset;
		if (mapping.file.inode)
			find_file(emulation, task, &mapping, &out->open);
		return true;
	}
	return false;
}

static enum of_status warn_of_lost_file(struct emulation *emulation, const char *path,
					struct of_error *err)
{
	const struct record_request *request = emulation->targets->request;
	bool is_wanted = text_equals(path, emulation->targets->command_path);
	ARRAY_EACH (pattern, request->module_patterns)
		is_wanted |= *path && path_matches(*pattern, path);
	if (!is_wanted || id_table_find_text(&emulation->lost_files, path) != NO_INDEX)
		return OF_OK;
	warnings_add(request->warnings,
		     "not recorded: %s: the file was gone before its code ran; keep it until then",
		     path);
	uint32_t id;
	return id_table_add_text(&emulation->lost_files, path, &id, err);
}

/* Gives NULL for a file that is not recorded. */
static enum of_status find_target(struct emulation *emulation, const struct guest_mapping *mapping,
				  bool is_library, struct target **out, struct of_error *err)
{
	*out = NULL;
	if (!mapping->open.file.handle)
		return warn_of_lost_file(emulation, mapping->open.path, err);
	TRY(targets_find(emulation->targets, &mapping->open.file, out, err));
	struct target *target = *out;
	if (!target || target->module != NO_INDEX)
		return OF_OK;
	return journal_add_module(emulation->journal, target->path, target->list, is_library,
				  &target->module, err);
}

static enum of_status start_guest(struct emulation *emulation, const struct task *task,
				  uint64_t address, struct of_error *err)
{
	const struct record_request *request = emulation->targets->request;
	SCOPED(guest_mapping) struct guest_mapping mapping = {.open = NO_OPEN_FILE};
	find_mapping(emulation, task, address, &mapping);
	if (emulation->awaits_guest) {
		emulation->awaits_guest = false;
		if (!mapping.open.file.handle)
			return FAIL(err, OF_E_INPUT,
				    "%s: cannot record: qemu has not mapped the program from a "
				    "file; link it with -z max-page-size=%d or more",
				    request->command[0], getpagesize());
		if (path_leads_to(request->trace, &mapping.open.file.identity))
			return FAIL(err, OF_E_USAGE,
				    "%s: the trace would replace the program itself; give -o "
				    "another name",
				    request->trace);
		TRY(targets_add_command(emulation->targets, &mapping.open.file, mapping.open.path,
					err));
	}
	struct target *target;
	return find_target(emulation, &mapping, false, &target, err);
}

static enum of_status send_answer(const struct task *task, uint64_t address, const void *answer,
				  size_t size, struct of_error *err)
{
	if (remote_write(task_memory(task), address, answer, size) || !task_is_still_stopped(task))
		return OF_OK;
	return FAIL_SYSTEM(err, "process %d: cannot answer the plugin in qemu", task->process);
}

/* Narrows @range, which is all of @mapping, to the segment that holds @address. */
static void place_in_target(const struct targets *targets, const struct target *target,
			    const struct guest_mapping *mapping, uint64_t address,
			    struct plugin_range *range)
{
	ARRAY_EACH (segment, target->binary->segments) {
		uint64_t start = mapping->start - mapping->file_offset + segment->file_offset;
		if (!segment->executable || address - start >= segment->file_size)
			continue;
		uint64_t end = start + segment->file_size;
		if (segment->file_offset > mapping->file_offset)
			range->start = start;
		range->end = end < range->end ? end : range->end;
		range->bias = start - segment->address;
		range->site_count = target->list->sites.count;
		for (range->module = 0; targets->all.items[range->module] != target;)
			range->module++;
		return;
	}
	range->start = address;
	range->end = address + 1;
}

static enum of_status locate(struct emulation *emulation, const struct task *task, uint64_t address,
			     uint64_t reply, struct of_error *err)
{
	struct plugin_range range = {address, address + 1, .module = PLUGIN_NO_MODULE};
	SCOPED(guest_mapping) struct guest_mapping mapping = {.open = NO_OPEN_FILE};
	struct target *target = NULL;
	if (find_mapping(emulation, task, address, &mapping)) {
		range.start = mapping.start;
		range.end = mapping.end;
		TRY(find_target(emulation, &mapping, true, &target, err));
	}
	if (target)
		place_in_target(emulation->targets, target, &mapping, address, &range);
	return send_answer(task, reply, &range, sizeof range, err);
}

static bool was_reached(const struct trap *trap)
{
	return trap->state == TRAP_REACHED;
}

static enum of_status list_sites(const struct task *task, const struct target *target,
				 uint32_t module, uint64_t reply, struct of_error *err)
{
	if (!reply)
		return FAIL(err, OF_E_NO_MEMORY, "%s: qemu is out of memory", target->path);
	size_t count = target->list->sites.count;
	AUTO_FREE struct plugin_site *sites = NULL;
	TRY(ALLOCATE(sites, count, err));
	for (size_t i = 0; i < count; i++)
		sites[i] = (struct plugin_site){target->list->sites.items[i].address, module,
						was_reached(&target->traps[i])};
	return send_answer(task, reply, sites, count * sizeof *sites, err);
}

static enum of_status note_visit(struct emulation *emulation, const struct task *task,
				 struct target *target, uint64_t address, uint64_t time,
				 struct of_error *err)
{
	uint32_t site = site_list_find(target->list, address);
	if (site == NO_INDEX || was_reached(&target->traps[site]))
		return OF_OK;
	target_release_dependents(target, site);
	target->traps[site].state = TRAP_REACHED;
	struct site_visit visit = {.module = target->module,
				   .site = site,
				   .process = task->process,
				   .thread = task->id,
				   .time = time};
	return journal_add_visit(emulation->journal, target->list, &visit, err);
}

bool emulation_is_request(const struct registers *call)
{
	return call->arguments[0] == PLUGIN_CALL;
}

bool emulation_is_start(const struct emulation *emulation, const struct registers *call)
{
	return emulation->awaits_guest && call->arguments[2] == PLUGIN_START;
}

enum of_status emulation_answer(struct emulation *emulation, const struct task *task,
				const struct registers *call, uint64_t time, struct of_error *err)
{
	uint64_t request = call->arguments[2], first = call->arguments[3],
		 second = call->arguments[4];
	if (request == PLUGIN_START)
		return start_guest(emulation, task, first, err);
	if (request == PLUGIN_LOCATE)
		return locate(emulation, task, first, second, err);
	const struct targets *targets = emulation->targets;
	struct target *target = first < targets->all.count ? targets->all.items[first] : NULL;
	if (!target || target->module == NO_INDEX)
		return OF_OK;
	return request == PLUGIN_LIST ? list_sites(task, target, first, second, err)
				      : note_visit(emulation, task, target, second, time, err);
}
