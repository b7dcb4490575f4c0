#include "run/measure/page_cache.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Pages that the last run's read-ahead is still fetching cannot be dropped yet. */
enum {
	EVICTION_ATTEMPTS = 60,
	MICROSECONDS_BETWEEN_ATTEMPTS = 50000
};

void residency_deinit(struct residency *residency)
{
	free(residency->pages);
	*residency = (struct residency){0};
}

size_t residency_count(const struct residency *residency)
{
	size_t count = 0;
	for (size_t page = 0; page < residency->page_count; page++)
		count += residency->pages[page];
	return count;
}

static enum of_status inspect(int descriptor, const char *path, struct residency *residency,
			      struct of_error *err)
{
	struct stat status;
	if (fstat(descriptor, &status) != 0)
		return FAIL_SYSTEM(err, "%s: cannot read", path);
	residency_deinit(residency);
	residency->file_size = status.st_size;
	residency->page_size = sysconf(_SC_PAGESIZE);
	size_t count = (residency->file_size + residency->page_size - 1) / residency->page_size;
	TRY(ALLOCATE(residency->pages, count, err));
	residency->page_count = count;
	if (count == 0)
		return OF_OK;
	void *mapping = mmap(NULL, status.st_size, PROT_READ, MAP_SHARED, descriptor, 0);
	if (mapping == MAP_FAILED)
		return FAIL_SYSTEM(err, "%s: cannot map", path);
	enum of_status result =
		mincore(mapping, status.st_size, residency->pages) == 0
			? OF_OK
			: FAIL_SYSTEM(err, "%s: cannot look at the page cache", path);
	munmap(mapping, status.st_size);
	for (size_t page = 0; page < count; page++)
		residency->pages[page] &= 1;
	return result;
}

static enum of_status evict(int descriptor, const char *path, struct residency *residency,
			    struct of_error *err)
{
	for (int attempt = 0; attempt < EVICTION_ATTEMPTS; attempt++) {
		posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
		TRY(inspect(descriptor, path, residency, err));
		if (residency_count(residency) == 0)
			return OF_OK;
		/* Only clean pages are dropped, and a file that was just written is dirty. */
		if (attempt == 0)
			fdatasync(descriptor);
		else
			usleep(MICROSECONDS_BETWEEN_ATTEMPTS);
	}
	/* To anyone who could not write a file, the kernel reports all of it as cached. */
	return FAIL(
		err, OF_E_SYSTEM,
		"%s: %zu of %zu pages did not leave the page cache, so no start would be cold: "
		"the file is in use, is on a memory file system such as tmpfs, or is not yours; "
		"measure your own copy on a disk, or use --warm-only",
		path, residency_count(residency), residency->page_count);
}

static enum of_status with_file(const char *path, struct residency *residency,
				enum of_status (*action)(int, const char *, struct residency *,
							 struct of_error *),
				struct of_error *err)
{
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0)
		return FAIL_SYSTEM(err, "%s: cannot open", path);
	enum of_status status = action(descriptor, path, residency, err);
	close(descriptor);
	return status;
}

enum of_status page_cache_inspect(const char *path, struct residency *residency,
				  struct of_error *err)
{
	return with_file(path, residency, inspect, err);
}

enum of_status page_cache_evict(const char *path, struct of_error *err)
{
	SCOPED(residency) struct residency residency = {0};
	return with_file(path, &residency, evict, err);
}
