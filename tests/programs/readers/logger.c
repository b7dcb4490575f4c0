/* Writes cygprofile's files to the current directory: text logs, or offset dumps. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

void __cyg_profile_func_enter(void *function, void *caller);
void __cyg_profile_func_exit(void *function, void *caller);
void __cyg_profile_func_enter_bare(void);

extern const char linker_script_start_of_text[] __attribute__((weak));

struct log {
	pid_t owner;
	int file;
	size_t count;
	const void *seen[64];
};

static bool is_new(struct log *log, const void *address)
{
	for (size_t i = 0; i < log->count; i++)
		if (log->seen[i] == address)
			return false;
	log->seen[log->count++] = address;
	return true;
}

static void write_header(int file)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	for (char line[4096]; maps && fgets(line, sizeof line, maps);) {
		char *dash;
		uintptr_t start = strtoul(line, &dash, 16), end = strtoul(dash + 1, NULL, 16);
		if ((uintptr_t)write_header - start < end - start)
			dprintf(file, "%ssecs\tusecs\tpid:threadid\tfunc\n", line);
	}
	if (maps)
		fclose(maps);
}

void __cyg_profile_func_enter(void *function, void *caller)
{
	(void)caller;
	static __thread struct log log;
	if (log.owner != gettid()) {
		char name[64];
		log.owner = gettid();
		snprintf(name, sizeof name, "cyglog.%d.%d-%d", getpid(), log.owner, getppid());
		log.file = creat(name, 0644);
		write_header(log.file);
	}
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	if (is_new(&log, function))
		dprintf(log.file, "%ld %ld\t%d:%d\t%p\n", now.tv_sec, now.tv_nsec / 1000, getpid(),
			log.owner, function);
}

void __cyg_profile_func_exit(void *function, void *caller)
{
	(void)function;
	(void)caller;
}

void __cyg_profile_func_enter_bare(void)
{
	static struct log log;
	if (log.owner != getpid()) {
		char name[96];
		struct timespec now;
		clock_gettime(CLOCK_REALTIME, &now);
		snprintf(name, sizeof name, "profile-hitmap-%s%d-%ld%09ld.txt_0",
			 log.owner ? "gpu-process-" : "", getpid(), now.tv_sec, now.tv_nsec);
		log.owner = getpid();
		log.file = creat(name, 0644);
	}
	const char *site = __builtin_return_address(0);
	if (is_new(&log, site))
		dprintf(log.file, "%td\n", site - linker_script_start_of_text);
}
