#include "run/record/data_watch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "binary/data.h"
#include "run/record/tracee/inject.h"
#include "run/record/tracee/single_pages.h"

/* The bits of an entry of /proc/PID/pagemap. */
#define PAGE_IS_IN_USE ((uint64_t)3 << 62) /* present or swapped */
#define PAGE_IS_OF_FILE ((uint64_t)1 << 61)

/* A target's pages of data, as far as one mapping has them. */
struct mapped_data {
	struct mapped_code *code;
	struct memory_range pages, mapping;
};

typedef ARRAY(struct mapped_data) mapped_data_array;

static bool is_wanted(const struct recorder *recorder)
{
	return recorder->recording && recorder->request->sites.data;
}

static struct memory_range pages_of(const struct target *target, uint64_t bias)
{
	const struct section *data = binary_read_only_data(target->binary);
	uint64_t page = getpagesize();
	if (!data)
		return (struct memory_range){0};
	return (struct memory_range){(bias + data->address) & -page,
				     (bias + data->address + data->size + page - 1) & -page};
}

/* The program may have put something else there, or have mapped its own file again elsewhere. */
static bool find_in_mapping(struct mapped_code *code, const struct mapping *mapping,
			    struct mapped_data *out)
{
	const struct section *data = binary_read_only_data(code->target->binary);
	if (!data || !mapped_files_equal(mapping->file, code->target->file) ||
	    mapping->start - mapping->file_offset != code->bias + data->address - data->file_offset)
		return false;
	struct memory_range all = pages_of(code->target, code->bias);
	*out = (struct mapped_data){code,
				    {MAX(all.start, mapping->start), MIN(all.end, mapping->end)},
				    {mapping->start, mapping->end}};
	return out->pages.start < out->pages.end;
}

static enum of_status find_data(const struct task *task, mapped_data_array *found,
				struct of_error *err)
{
	SCOPED(proc_lines) struct proc_lines mappings = proc_open_mappings(task->id);
	for (struct mapping mapping; proc_next_mapping(&mappings, &mapping);) {
		struct mapped_data data;
		/* The newest comes first, as a library may be loaded again in the same place. */
		for (size_t i = task->space->mapped.count; i-- > 0;) {
			if (!find_in_mapping(&task->space->mapped.items[i], &mapping, &data))
				continue;
			TRY(ARRAY_PUSH(*found, data, err));
			break;
		}
	}
	return OF_OK;
}

/* The page tables of a process, open for reading. */
struct page_tables {
	int descriptor;
	ARRAY(uint64_t) entries;
};

static struct page_tables page_tables_open(const struct task *task)
{
	return (struct page_tables){.descriptor = proc_open(task->id, "pagemap", O_RDONLY)};
}

static void page_tables_deinit(struct page_tables *tables)
{
	if (tables->descriptor >= 0)
		close(tables->descriptor);
	free(tables->entries.items);
}

/* There are no entries if they cannot be read. */
static enum of_status page_tables_read(struct page_tables *tables, struct memory_range pages,
				       struct of_error *err)
{
	size_t page = getpagesize(), count = (pages.end - pages.start) / page;
	const size_t size = sizeof *tables->entries.items;
	TRY(ARRAY_RESERVE(tables->entries, count, err));
	ssize_t got = pread(tables->descriptor, tables->entries.items, count * size,
			    pages.start / page * size);
	tables->entries.count = got == (ssize_t)(count * size) ? count : 0;
	return OF_OK;
}

/* Finds the next stretch, from *@end on, of entries with a bit of @mask. */
static bool next_stretch(const struct page_tables *tables, uint64_t mask, size_t *start,
			 size_t *end)
{
	const uint64_t *entries = tables->entries.items;
	for (*start = *end; *start < tables->entries.count && !(entries[*start] & mask);)
		++*start;
	for (*end = *start; *end < tables->entries.count && entries[*end] & mask;)
		++*end;
	return *start < *end;
}

/* Setting traps maps the data next to the code. A page that was written to must stay. */
static enum of_status forget_early_touches(struct tasks *tasks, struct task *task,
					   struct memory_range pages, bool *alive,
					   struct of_error *err)
{
	SCOPED(page_tables) struct page_tables tables = page_tables_open(task);
	TRY(page_tables_read(&tables, pages, err));
	uint64_t page = getpagesize();
	for (size_t start, end = 0;
	     *alive && next_stretch(&tables, PAGE_IS_OF_FILE, &start, &end);) {
		struct injection injection = {.call = CALL_MADVISE,
					      .arguments = {pages.start + start * page,
							    (end - start) * page, MADV_DONTNEED}};
		TRY(inject_call(tasks, task, &injection, alive, err));
	}
	return OF_OK;
}

void data_watch_note_program(const struct recorder *recorder, struct task *task)
{
	task->data_stage = is_wanted(recorder) && task->space->mapped.count ? DATA_DUE : DATA_DONE;
	if (task->data_stage == DATA_DUE)
		task_interrupt(task);
}

void data_watch_note_call(struct task *task, const struct registers *call)
{
	if (task->data_stage != DATA_LOADING || call->is_entering || call->call == CALL_MMAP ||
	    call->call == CALL_MUNMAP || call->call == CALL_MPROTECT)
		return;
	task->data_stage = DATA_DUE;
	task_interrupt(task);
}

/* Nothing in the file has run yet. A page with a trap is the process's own copy already. */
static uint64_t first_code_page(const struct mapped_code *code)
{
	const struct site_list *list = code->target->list;
	uint32_t first = site_list_first_from(list, code->start - code->bias);
	uint64_t address = first < list->sites.count ? list->sites.items[first].address + code->bias
						     : code->end;
	return (address < code->end ? address : code->start) & -(uint64_t)getpagesize();
}

enum of_status data_watch_begin(struct recorder *recorder, struct task *task, bool *alive,
				struct of_error *err)
{
	if (task->data_stage == DATA_LOADING ||
	    (task->data_stage != DATA_DUE && !task->has_inherited))
		return OF_OK;
	task->data_stage = DATA_DONE;
	if (!is_wanted(recorder) || !task->space->mapped.count)
		return OF_OK;
	AUTO_FREE mapped_data_array found = {0};
	TRY(find_data(task, &found, err));
	ARRAY_EACH (data, found) {
		struct single_pages request = {data->pages, data->mapping,
					       first_code_page(data->code),
					       .was_asked_before = data->code->data_is_watched};
		TRY(single_pages_ask(&recorder->tasks, task, &request, alive, err));
		if (*alive && !data->code->data_is_watched)
			TRY(forget_early_touches(&recorder->tasks, task, data->pages, alive, err));
		if (!*alive)
			return OF_OK;
		if (request.obstacle)
			recorder_warn_once(recorder, OBSTACLE_INEXACT_DATA, task, request.obstacle);
	}
	ARRAY_EACH (data, found)
		data->code->data_is_watched = true;
	return OF_OK;
}

static enum of_status log_new_pages(struct recorder *recorder, const struct mapped_data *data,
				    struct page_tables *tables, struct of_error *err)
{
	struct target *target = data->code->target;
	struct memory_range all = pages_of(target, 0);
	uint64_t page = getpagesize(), address = data->pages.start - data->code->bias;
	if (!target->touched_pages)
		TRY(ARENA_ALLOCATE(&recorder->targets.arena, target->touched_pages,
				   (all.end - all.start) / page, err));
	bool *touched = target->touched_pages + (address - all.start) / page;
	for (size_t i = 0; i < tables->entries.count; i++) {
		if (touched[i])
			tables->entries.items[i] = 0;
		touched[i] |= (tables->entries.items[i] & PAGE_IS_IN_USE) != 0;
	}
	for (size_t start, end = 0; next_stretch(tables, PAGE_IS_IN_USE, &start, &end);) {
		struct event event = {.kind = EVENT_DATA,
				      .module = target->module,
				      .address = address + start * page,
				      .size = (end - start) * page};
		TRY(journal_add(&recorder->journal, &event, err));
	}
	return OF_OK;
}

static bool has_watched_data(const struct space *space, uint64_t start, uint64_t end)
{
	ARRAY_EACH (code, space->mapped) {
		struct memory_range pages = pages_of(code->target, code->bias);
		if (code->data_is_watched && start < pages.end && pages.start < end)
			return true;
	}
	return false;
}

static enum of_status collect(struct recorder *recorder, const struct task *task, bool *was_read,
			      struct of_error *err)
{
	AUTO_FREE mapped_data_array found = {0};
	TRY(find_data(task, &found, err));
	SCOPED(page_tables) struct page_tables tables = page_tables_open(task);
	*was_read = tables.descriptor >= 0;
	ARRAY_EACH (data, found) {
		if (!data->code->data_is_watched)
			continue;
		TRY(page_tables_read(&tables, data->pages, err));
		TRY(log_new_pages(recorder, data, &tables, err));
	}
	return OF_OK;
}

void data_watch_collect(struct recorder *recorder, const struct task *task, uint64_t start,
			uint64_t end)
{
	if (!is_wanted(recorder) || !has_watched_data(task->space, start, end))
		return;
	bool was_read;
	struct of_error cause;
	if (collect(recorder, task, &was_read, &cause) != OF_OK)
		recorder_give_up(recorder, &cause);
	else if (!was_read && task_is_still_stopped(task))
		recorder_warn_once(recorder, OBSTACLE_CLOSED_MEMORY, task, CLOSED_MEMORY_PROBLEM);
}

void data_watch_collect_all(struct recorder *recorder)
{
	/* A leader that has ended before its threads shows no mappings. */
	ARRAY_EACH (task, recorder->tasks.all) {
		const struct task *leader = tasks_find(&recorder->tasks, (*task)->process);
		if (leader == *task || !leader || leader->is_exiting)
			data_watch_collect(recorder, *task, 0, UINT64_MAX);
	}
}

static bool is_last_to_exit(const struct tasks *tasks, const struct task *task)
{
	ARRAY_EACH (other, tasks->all)
		if ((*other)->space == task->space && !(*other)->is_exiting)
			return false;
	return true;
}

void data_watch_note_exit(struct recorder *recorder, struct task *task)
{
	task->is_exiting = true;
	if (task->id != task->process && !is_last_to_exit(&recorder->tasks, task))
		return;
	data_watch_collect(recorder, task, 0, UINT64_MAX);
	task->space->was_read_at_exit = true;
}

/* A thread that is killed while the recorder attends to it can pass its last stop unseen. */
void data_watch_note_end(struct recorder *recorder, const struct task *task)
{
	if (!task || !is_wanted(recorder) || task->space->users > 1 ||
	    task->space->was_read_at_exit || !has_watched_data(task->space, 0, UINT64_MAX))
		return;
	warnings_add(recorder->request->warnings,
		     "process %d was killed before its pages of data could be noted; if they "
		     "matter, record again",
		     task->process);
}
