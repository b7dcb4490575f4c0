#include "run/record/tracee/single_pages.h"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "run/record/tracee/inject.h"

/* UFFD_FEATURE_WP_ASYNC, which admits mappings of any file. Older headers lack it. */
#define ANY_MAPPING ((uint64_t)1 << 15)
#define FAULT_FLAGS (O_CLOEXEC | UFFD_USER_MODE_ONLY)
/* The share of vm.max_map_count that splitting may take from a process. */
#define MAPPINGS_DIVISOR 4

#define TOO_MUCH_DATA ", so the trace also has the neighbours of the pages of data that it touches"

static bool admits_any_mapping(int descriptor)
{
	struct uffdio_api api = {.api = UFFD_API, .features = ANY_MAPPING};
	return ioctl(descriptor, UFFDIO_API, &api) == 0;
}

static bool system_has_fault_descriptors(void)
{
	static enum {
		UNKNOWN,
		YES,
		NO
	} answer;
	if (answer == UNKNOWN) {
		int descriptor = syscall(SYS_userfaultfd, FAULT_FLAGS);
		answer = descriptor >= 0 && admits_any_mapping(descriptor) ? YES : NO;
		if (descriptor >= 0)
			close(descriptor);
	}
	return answer == YES;
}

/* Such a filter may kill the process for a call that it does not expect. */
static bool has_own_filter(const struct task *task)
{
	return proc_count_filters(task->id) > proc_count_filters(getpid()) + 1;
}

static int copy_descriptor(pid_t process, int descriptor)
{
	int handle = syscall(SYS_pidfd_open, process, 0);
	if (handle < 0)
		return -1;
	int copy = syscall(SYS_pidfd_getfd, handle, descriptor, 0);
	close(handle);
	return copy;
}

/* Only the process can make one for its memory. The recorder then takes it over. */
static enum of_status open_fault_descriptor(struct tasks *tasks, struct task *task, bool *alive,
					    struct of_error *err)
{
	struct injection opening = {.call = CALL_USERFAULTFD, .arguments = {FAULT_FLAGS}};
	TRY(inject_call(tasks, task, &opening, alive, err));
	if (!*alive || opening.result < 0)
		return OF_OK;
	int copy = copy_descriptor(task->process, opening.result);
	if (copy >= 0 && remote_can_spare(copy) && admits_any_mapping(copy))
		task->space->fault_descriptor = copy;
	else if (copy >= 0)
		close(copy);
	struct injection closing = {.call = CALL_CLOSE, .arguments = {opening.result}};
	return inject_call(tasks, task, &closing, alive, err);
}

static enum of_status advise(struct tasks *tasks, struct task *task, struct memory_range range,
			     int advice, bool *alive, struct of_error *err)
{
	struct injection injection = {.call = CALL_MADVISE,
				      .arguments = {range.start, range.end - range.start, advice}};
	return inject_call(tasks, task, &injection, alive, err);
}

/* Registering only a part of the mapping would split it. A child does not inherit this. */
static enum of_status register_mapping(struct tasks *tasks, struct task *task,
				       struct single_pages *request, bool *alive,
				       struct of_error *err)
{
	if (task->space->fault_descriptor < 0 && has_own_filter(task)) {
		request->obstacle = "has a seccomp filter of its own" TOO_MUCH_DATA;
		return OF_OK;
	}
	if (task->space->fault_descriptor < 0)
		TRY(open_fault_descriptor(tasks, task, alive, err));
	struct memory_range mapping = request->mapping;
	struct uffdio_register registration = {{mapping.start, mapping.end - mapping.start},
					       .mode = UFFDIO_REGISTER_MODE_WP};
	if (ioctl(task->space->fault_descriptor, UFFDIO_REGISTER, &registration) != 0)
		request->obstacle = "cannot be given a userfaultfd" TOO_MUCH_DATA;
	if (!*alive || request->was_asked_before)
		return OF_OK;
	return advise(tasks, task, mapping, MADV_NOHUGEPAGE, alive, err);
}

static uint64_t most_mappings(void)
{
	char text[32] = "65530";
	int descriptor = open("/proc/sys/vm/max_map_count", O_RDONLY | O_CLOEXEC);
	ssize_t length = descriptor < 0 ? 0 : read(descriptor, text, sizeof text - 1);
	if (descriptor >= 0)
		close(descriptor);
	if (length > 0)
		text[length] = '\0';
	return strtoull(text, NULL, 10) / MAPPINGS_DIVISOR;
}

/* With a stop for each call, this would take longer than all the traps of a recording. */
static enum of_status advise_every_other(struct tasks *tasks, struct task *task,
					 struct memory_range range, uint64_t size,
					 uint64_t idle_code, bool *alive, struct of_error *err)
{
	uint8_t covered[LONGEST_LOOP];
	struct remote memory = task_memory(task);
	if (size > range.end - range.start ||
	    !remote_read(memory, idle_code, covered, processor.advice_loop_size) ||
	    !remote_write(memory, idle_code, processor.advice_loop, processor.advice_loop_size))
		return OF_OK;
	struct injection injection = {
		.call = CALL_MADVISE,
		.arguments = {range.start, size, MADV_RANDOM, range.end - size + 1},
		.loop_address = idle_code};
	enum of_status status = inject_call(tasks, task, &injection, alive, err);
	remote_write(memory, idle_code, covered, processor.advice_loop_size);
	return status;
}

static enum of_status split_mapping(struct tasks *tasks, struct task *task,
				    struct single_pages *request, bool *alive, struct of_error *err)
{
	struct memory_range pages = request->pages;
	uint64_t page = getpagesize(), count = (pages.end - pages.start) / page;
	uint64_t most = most_mappings(), used = task->space->added_mappings, group = 1;
	uint64_t left = most > used ? most - used : 0;
	/* One that is too large for what is left takes half of that, and leaves room for others. */
	if (count > left) {
		request->obstacle = "has more pages of data than vm.max_map_count leaves room "
				    "for" TOO_MUCH_DATA;
		group = 2 * count / (left + 1) + 1;
	}
	task->space->added_mappings += count / group;
	/* The last page must also differ from what follows it in the mapping. */
	pages.end = MIN(pages.end + page, request->mapping.end);
	return advise_every_other(tasks, task, pages, group * page, request->idle_code, alive, err);
}

enum of_status single_pages_ask(struct tasks *tasks, struct task *task,
				struct single_pages *request, bool *alive, struct of_error *err)
{
	if (system_has_fault_descriptors())
		return register_mapping(tasks, task, request, alive, err);
	return request->was_asked_before ? OF_OK : split_mapping(tasks, task, request, alive, err);
}
