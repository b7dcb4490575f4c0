#include "runtime/log_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "runtime/clock.h"

#define STOPPED (LOG_REACHED_LIMIT | LOG_FAILED)
#define OPEN_FLAGS (O_RDWR | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_LARGEFILE)
#define LARGEST_MAPPING ((uint64_t)1 << (sizeof(void *) == 8 ? 40 : 28))
/* Programs count on getting the lowest descriptors, and shells on having those up to 255. */
#define DISTANT_DESCRIPTOR 900
#define GROWTH_STEP ((size_t)64 << 10)
#define LARGEST_GROWTH ((uint64_t)1 << 20)

static char path[PATH_MAX];
static long kept_descriptor;
static struct statx identity;
static struct log_header *header;
static uint32_t mapped_blocks;	 /* the mapping reaches past the end of the file, and never moves */
static uint32_t existing_blocks; /* the file has at least so many */

static long examine(long descriptor, struct statx *status)
{
	status->stx_ino = status->stx_size = status->stx_dev_major = status->stx_dev_minor = 0;
	return SYSTEM_CALL(statx, descriptor, (long)"", AT_EMPTY_PATH, STATX_INO | STATX_SIZE,
			   (long)status);
}

static bool is_log(long descriptor, struct statx *status)
{
	return examine(descriptor, status) == 0 && status->stx_ino == identity.stx_ino &&
	       status->stx_dev_major == identity.stx_dev_major &&
	       status->stx_dev_minor == identity.stx_dev_minor;
}

/* A write past this would kill the program with SIGXFSZ. */
static uint64_t file_size_limit(void)
{
	uint64_t limits[2] = {UINT64_MAX, UINT64_MAX};
	SYSTEM_CALL(prlimit64, 0, RLIMIT_FSIZE, 0, (long)limits);
	return limits[0];
}

/*
 * Appending harms nothing if several threads do it at once. It also finds a full disk here, where a
 * sparse file would raise SIGBUS later.
 */
static long append_zeros(long descriptor, uint64_t size)
{
	static char zeros[GROWTH_STEP];
	uint64_t goal = size + 1 + (size / 8 < LARGEST_GROWTH ? size / 8 : LARGEST_GROWTH);
	uint64_t room = (uint64_t)mapped_blocks * BLOCK_SIZE, allowed = file_size_limit();
	/* The margin is for other threads that have read the same size. */
	if (allowed < size + GROWTH_STEP + (size > GROWTH_STEP ? 4 * (goal - size) : 0))
		return -EFBIG;
	while (size < goal && size < room) {
		size_t step = GROWTH_STEP - size % GROWTH_STEP;
		long written = SYSTEM_CALL(write, descriptor, (long)zeros,
					   step < room - size ? step : room - size);
		if (written <= 0)
			return written ? written : -ENOSPC;
		size += written;
	}
	return 0;
}

static long grow_through(long descriptor, struct statx *status, uint32_t needed)
{
	long error = 0;
	while (!error && status->stx_size / BLOCK_SIZE < needed) {
		error = append_zeros(descriptor, status->stx_size);
		if (!is_log(descriptor, status))
			return -EBADF;
	}
	if (status->stx_size / BLOCK_SIZE < needed)
		return error;
	STORE(existing_blocks, status->stx_size / BLOCK_SIZE);
	return 0;
}

/* The descriptor outlasts chroot() and setuid(), and the path outlasts closing all descriptors. */
static long grow(uint32_t needed)
{
	struct statx status;
	if (is_log(kept_descriptor, &status))
		return grow_through(kept_descriptor, &status, needed);
	long descriptor = SYSTEM_CALL(openat, AT_FDCWD, (long)path, OPEN_FLAGS);
	if (descriptor < 0)
		return descriptor;
	long error =
		is_log(descriptor, &status) ? grow_through(descriptor, &status, needed) : -ENOENT;
	SYSTEM_CALL(close, descriptor);
	return error;
}

static long make_path(const char *directory, uint64_t time)
{
	path[0] = '\0';
	if (*directory != '/') {
		long error = SYSTEM_CALL(getcwd, (long)path, sizeof path);
		if (error < 0)
			return error;
		of_rt_append(path, sizeof path, "/");
	}
	of_rt_append(path, sizeof path, directory);
	of_rt_append(path, sizeof path, "/");
	of_rt_append_number(path, sizeof path, SYSTEM_CALL(getpid, 0));
	of_rt_append(path, sizeof path, "-");
	of_rt_append_number(path, sizeof path, time);
	return of_rt_append(path, sizeof path, ".oflog") ? 0 : -ENAMETOOLONG;
}

static long create_file(void)
{
	long refusal = 0;
	for (char *end = path + 1; *end; end++) {
		if (*end != '/')
			continue;
		*end = '\0';
		long error = SYSTEM_CALL(mkdirat, AT_FDCWD, (long)path, 0777);
		if (!refusal && error != -EEXIST)
			refusal = error;
		*end = '/';
	}
	long descriptor =
		SYSTEM_CALL(openat, AT_FDCWD, (long)path, OPEN_FLAGS | O_CREAT | O_EXCL, 0666);
	if (descriptor < 0)
		return descriptor == -ENOENT && refusal ? refusal : descriptor;
	/* Where the limit on descriptors is that low, the path has to do. */
	kept_descriptor = SYSTEM_CALL(fcntl, descriptor, F_DUPFD_CLOEXEC, DISTANT_DESCRIPTOR);
	return descriptor;
}

static long map_file(long descriptor, uint64_t size_limit)
{
	long error = examine(descriptor, &identity);
	if (error)
		return error;
	size_t size = size_limit < LARGEST_MAPPING ? size_limit : LARGEST_MAPPING;
	/* Under a limit on address space, most of what is left belongs to the program. */
	uint64_t space[2] = {UINT64_MAX, UINT64_MAX};
	SYSTEM_CALL(prlimit64, 0, RLIMIT_AS, 0, (long)space);
	if (size > space[0] / 8)
		size = space[0] / 8;
	while (!(header = of_rt_map(size, MAP_SHARED, descriptor)))
		if ((size /= 2) < GROWTH_STEP)
			return -ENOMEM;
	mapped_blocks = size / BLOCK_SIZE;
	return grow(1);
}

static long open_log(const struct settings *settings, uint64_t time)
{
	long error = make_path(settings->directory, time);
	long descriptor = error ? error : create_file();
	if (descriptor < 0)
		return descriptor;
	error = map_file(descriptor, settings->size_limit);
	SYSTEM_CALL(close, descriptor);
	if (error) {
		SYSTEM_CALL(close, kept_descriptor);
		SYSTEM_CALL(unlinkat, AT_FDCWD, (long)path);
	}
	return error;
}

bool of_rt_create_log(const struct settings *settings)
{
	uint64_t time = of_rt_now();
	long error = open_log(settings, time);
	if (error) {
		of_rt_complain(settings->directory,
			       "cannot create a log here, so nothing is recorded", error,
			       "set ORDERFILE_LOG_DIR to a directory that can be written");
		return false;
	}
	header->version = LOG_VERSION;
	header->time = time;
	header->image = settings->image;
	header->block_count = 1;
	of_rt_copy(header->magic, LOG_MAGIC, sizeof LOG_MAGIC);
	return true;
}

void of_rt_stop_log(enum log_flag reason, const char *problem, long error, const char *advice)
{
	if (!(__atomic_fetch_or(&header->flags, reason, __ATOMIC_SEQ_CST) & STOPPED))
		of_rt_complain(path, problem, error, advice);
}

void of_rt_note_calls(void)
{
	__atomic_fetch_or(&header->flags, LOG_HAS_CALLS, __ATOMIC_SEQ_CST);
}

static bool has_room_for(uint32_t index)
{
	if (index >= mapped_blocks) {
		of_rt_stop_log(LOG_REACHED_LIMIT,
			       "the log is full, so later calls are not recorded", 0,
			       "raise ORDERFILE_LOG_LIMIT");
		return false;
	}
	long error = index < LOAD(existing_blocks) ? 0 : grow(index + 1);
	if (error)
		of_rt_stop_log(LOG_FAILED, "cannot write, so later calls are not recorded", error,
			       "make room, or set ORDERFILE_LOG_DIR to another directory");
	return !error;
}

struct log_block *of_rt_claim_block(void)
{
	for (;;) {
		uint32_t index = LOAD(header->block_count);
		if (LOAD(header->flags) & STOPPED || !has_room_for(index))
			return NULL;
		uint64_t time = of_rt_now();
		if (REPLACE(header->block_count, index, index + 1)) {
			struct log_block *block = (struct log_block *)header + index;
			block->time = time;
			return block;
		}
	}
}
