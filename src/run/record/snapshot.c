#include "run/record/snapshot.h"

#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t was_cut_short;

static void fill_with_zeroes(int number, siginfo_t *info, void *context)
{
	(void)context;
	size_t size = getpagesize();
	char *page = (char *)info->si_addr - (uintptr_t)info->si_addr % size;
	was_cut_short = true;
	if (info->si_code != BUS_ADRERR ||
	    mmap(page, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
		    MAP_FAILED)
		signal(number, SIG_DFL);
}

struct snapshot snapshot_begin(void)
{
	struct snapshot snapshot;
	was_cut_short = false;
	clock_gettime(CLOCK_REALTIME, &snapshot.start);
	sigaction(SIGBUS,
		  &(struct sigaction){.sa_sigaction = fill_with_zeroes, .sa_flags = SA_SIGINFO},
		  &snapshot.old_action);
	return snapshot;
}

void snapshot_deinit(struct snapshot *snapshot)
{
	sigaction(SIGBUS, &snapshot->old_action, NULL);
}

static int compare_times(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? COMPARE(a.tv_sec, b.tv_sec) : COMPARE(a.tv_nsec, b.tv_nsec);
}

static bool is_unchanged(const char *path, const struct stat *before)
{
	struct stat now;
	return stat(path, &now) == 0 && now.st_dev == before->st_dev &&
	       now.st_ino == before->st_ino && now.st_size == before->st_size &&
	       compare_times(now.st_mtim, before->st_mtim) == 0;
}

/* A time in the future comes from the clock of a file server, and says nothing. */
static bool was_written_since(const char *path, struct timespec start)
{
	struct stat file;
	struct timespec now;
	return stat(path, &file) == 0 && clock_gettime(CLOCK_REALTIME, &now) == 0 &&
	       compare_times(start, file.st_ctim) < 0 && compare_times(file.st_ctim, now) <= 0;
}

enum of_status snapshot_finish(const struct snapshot *snapshot, const struct binary *binary,
			       const struct stat *identity, const char *name, struct of_error *err)
{
	bool debug_file_changed =
		binary->debug_path && was_written_since(binary->debug_path, snapshot->start);
	if (!was_cut_short && !debug_file_changed && is_unchanged(binary->path, identity))
		return OF_OK;
	return FAIL(err, OF_E_INPUT,
		    "%s: changed while it was being read; record again once it is complete",
		    debug_file_changed ? binary->debug_path : name);
}
