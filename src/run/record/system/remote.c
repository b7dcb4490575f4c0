#include "run/record/system/remote.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <unistd.h>

#include "run/record/system/proc.h"
#include "run/record/system/processor.h"

enum {
	/* For the trace, and briefly for a module, its debug file and a list in /proc. */
	SPARE_DESCRIPTORS = 12,
	WORD = sizeof(long),
	POKED_BLOCK = 4096,
};

static bool has_spare_descriptors(void)
{
	int spare[SPARE_DESCRIPTORS], count = 0;
	while (count < SPARE_DESCRIPTORS && (spare[count] = open("/", O_PATH | O_CLOEXEC)) >= 0)
		count++;
	for (int i = 0; i < count; i++)
		close(spare[i]);
	return count == SPARE_DESCRIPTORS;
}

enum of_status remote_check_descriptors(struct of_error *err)
{
	if (has_spare_descriptors())
		return OF_OK;
	return FAIL(err, OF_E_SYSTEM,
		    "fewer than %d file descriptors are free; raise the limit (ulimit -n)",
		    SPARE_DESCRIPTORS);
}

/* The lowest free number is given out, so the highest ones stay free. */
bool remote_can_spare(int descriptor)
{
	struct rlimit limit;
	return getrlimit(RLIMIT_NOFILE, &limit) != 0 ||
	       (rlim_t)descriptor + SPARE_DESCRIPTORS < limit.rlim_cur;
}

int remote_open(pid_t thread, bool *is_closed)
{
	int descriptor = proc_open(thread, "mem", O_RDWR);
	*is_closed = descriptor < 0 && (errno == EACCES || errno == EPERM);
	if (descriptor < 0 || remote_can_spare(descriptor))
		return descriptor;
	close(descriptor);
	return -1;
}

static int borrow(struct remote memory, int flags)
{
	return memory.descriptor >= 0 || !memory.thread ? memory.descriptor
							: proc_open(memory.thread, "mem", flags);
}

static void give_back(struct remote memory, int descriptor)
{
	if (descriptor != memory.descriptor)
		close(descriptor);
}

static ssize_t read_up_to(struct remote memory, uint64_t address, void *bytes, size_t length)
{
	int descriptor = borrow(memory, O_RDONLY);
	if (descriptor < 0)
		return -1;
	ssize_t done = pread(descriptor, bytes, length, address & processor.address_mask);
	give_back(memory, descriptor);
	return done;
}

bool remote_read(struct remote memory, uint64_t address, void *bytes, size_t length)
{
	return read_up_to(memory, address, bytes, length) == (ssize_t)length;
}

bool remote_read_text(struct remote memory, uint64_t address, char *text, size_t size)
{
	ssize_t length = read_up_to(memory, address, text, size);
	return length > 0 && memchr(text, '\0', length);
}

/*
 * Writes the words that differ, in a range that lies within one aligned block. One instruction is
 * written in any case: an emulated processor can keep a trap that is gone until the next write.
 */
static bool poke_block(struct remote memory, uint64_t address, const uint8_t *bytes, size_t length)
{
	long old[POKED_BLOCK / WORD] = {0}, new[POKED_BLOCK / WORD];
	uint64_t start = address & -(uint64_t)WORD;
	size_t words = (address + length - start + WORD - 1) / WORD;
	if (!remote_read(memory, start, old, words * WORD))
		return false;
	memcpy(new, old, words * WORD);
	memcpy((uint8_t *)new + (address - start), bytes, length);
	for (size_t i = 0; i < words; i++)
		if ((new[i] != old[i] || length <= LONGEST_INSTRUCTION) &&
		    ptrace(PTRACE_POKEDATA, memory.thread, start + i * WORD, new[i]) != 0)
			return false;
	return true;
}

static bool poke(struct remote memory, uint64_t address, const uint8_t *bytes, size_t length)
{
	for (size_t done = 0, part; done < length; done += part) {
		part = POKED_BLOCK - (address + done) % POKED_BLOCK;
		part = part < length - done ? part : length - done;
		if (!poke_block(memory, address + done, bytes + done, part))
			return false;
	}
	return true;
}

/* A kernel can be set to refuse writes to code through /proc, but never those through ptrace. */
bool remote_write(struct remote memory, uint64_t address, const void *bytes, size_t length)
{
	address &= processor.address_mask;
	int descriptor = borrow(memory, O_WRONLY);
	ssize_t done = descriptor < 0 ? -1 : pwrite(descriptor, bytes, length, address);
	if (descriptor >= 0)
		give_back(memory, descriptor);
	return done == (ssize_t)length || (memory.thread && poke(memory, address, bytes, length));
}
