#include "runtime/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

long of_rt_system_call(long number, const long arguments[6])
{
#if defined(__x86_64__)
	register long r10 __asm__("r10") = arguments[3];
	register long r8 __asm__("r8") = arguments[4];
	register long r9 __asm__("r9") = arguments[5];
	__asm__ volatile("syscall"
			 : "+a"(number)
			 : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(r10),
			   "r"(r8), "r"(r9)
			 : "rcx", "r11", "memory");
	return number;
#elif defined(__aarch64__)
	register long x8 __asm__("x8") = number;
	register long x0 __asm__("x0") = arguments[0];
	register long x1 __asm__("x1") = arguments[1];
	register long x2 __asm__("x2") = arguments[2];
	register long x3 __asm__("x3") = arguments[3];
	register long x4 __asm__("x4") = arguments[4];
	register long x5 __asm__("x5") = arguments[5];
	__asm__ volatile("svc 0"
			 : "+r"(x0)
			 : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
			 : "memory");
	return x0;
#else
	int saved = errno;
	long result = syscall(number, arguments[0], arguments[1], arguments[2], arguments[3],
			      arguments[4], arguments[5]);
	if (result == -1)
		result = -errno;
	errno = saved;
	return result;
#endif
}

void *of_rt_map(size_t size, int flags, long descriptor)
{
#ifdef SYS_mmap2
	long address = SYSTEM_CALL(mmap2, 0, size, PROT_READ | PROT_WRITE, flags, descriptor);
#else
	long address = SYSTEM_CALL(mmap, 0, size, PROT_READ | PROT_WRITE, flags, descriptor);
#endif
	return address < 0 && address > -4096 ? NULL : (void *)address;
}

static long lock_holder; /* a process id */
static uint64_t signals_before_lock;

void of_rt_lock(void)
{
	uint64_t all = UINT64_MAX, before = 0;
	SYSTEM_CALL(rt_sigprocmask, SIG_SETMASK, (long)&all, (long)&before, sizeof all);
	/* A lock inherited through fork() has no thread here to release it, so it is taken over. */
	long self = SYSTEM_CALL(getpid, 0);
	for (long holder;
	     (holder = LOAD(lock_holder)) == self || !REPLACE(lock_holder, holder, self);)
		SYSTEM_CALL(nanosleep, (long)(const long[]){0, 20000});
	signals_before_lock = before;
}

void of_rt_unlock(void)
{
	uint64_t before = signals_before_lock;
	STORE(lock_holder, 0);
	SYSTEM_CALL(rt_sigprocmask, SIG_SETMASK, (long)&before, 0, sizeof before);
}

long of_rt_open_records(struct record_file *file, const char *path)
{
	file->start = file->end = 0;
	file->descriptor = SYSTEM_CALL(openat, AT_FDCWD, (long)path, O_RDONLY | O_CLOEXEC);
	return file->descriptor < 0 ? file->descriptor : 0;
}

char *of_rt_next_record(struct record_file *file, char separator)
{
	for (size_t length = 0;;) {
		if (file->start == file->end) {
			long got = SYSTEM_CALL(read, file->descriptor, (long)file->buffer,
					       sizeof file->buffer);
			if (got <= 0)
				return NULL;
			file->start = 0;
			file->end = got;
		}
		char character = file->buffer[file->start++];
		if (character == separator) {
			file->record[length] = '\0';
			return file->record;
		}
		if (length + 1 < sizeof file->record)
			file->record[length++] = character;
	}
}

const char *of_rt_after(const char *text, const char *prefix)
{
	while (*prefix)
		if (*text++ != *prefix++)
			return NULL;
	return text;
}

uint64_t of_rt_scan(const char **cursor, unsigned base)
{
	for (uint64_t number = 0;; ++*cursor) {
		char digit = **cursor;
		if (digit >= '0' && digit <= '9')
			number = number * base + (digit - '0');
		else if (base == 16 && digit >= 'a' && digit <= 'f')
			number = number * base + (digit - 'a' + 10);
		else
			return number;
	}
}

static size_t length_of(const char *text)
{
	size_t length = 0;
	while (text[length])
		length++;
	return length;
}

bool of_rt_append(char *buffer, size_t size, const char *text)
{
	size_t length = length_of(buffer);
	while (*text && length + 1 < size)
		buffer[length++] = *text++;
	buffer[length] = '\0';
	return !*text;
}

bool of_rt_append_number(char *buffer, size_t size, uint64_t number)
{
	char digits[21], *first = digits + sizeof digits;
	*--first = '\0';
	do
		*--first = (char)('0' + number % 10);
	while (number /= 10);
	return of_rt_append(buffer, size, first);
}

void of_rt_copy(void *to, const void *from, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((char *)to)[i] = ((const char *)from)[i];
}

static const char *describe_error(long error)
{
	switch (-error) {
	case EACCES:
	case EPERM:
		return "permission denied";
	case ENOENT:
		return "no such file or directory";
	case ENOTDIR:
		return "not a directory";
	case ENAMETOOLONG:
		return "the name is too long";
	case EROFS:
		return "read-only file system";
	case ENOSPC:
	case EDQUOT:
		return "no space left";
	case EFBIG:
		return "past the limit on file size";
	case EMFILE:
		return "too many open files";
	case ENOMEM:
		return "out of memory";
	default:
		return NULL;
	}
}

void of_rt_complain(const char *subject, const char *problem, long error, const char *advice)
{
	char cause[48];
	cause[0] = '\0';
	if (error) {
		const char *known = describe_error(error);
		of_rt_append(cause, sizeof cause, " (");
		of_rt_append(cause, sizeof cause, known ? known : "errno ");
		if (!known)
			of_rt_append_number(cause, sizeof cause, -error);
		of_rt_append(cause, sizeof cause, ")");
	}
	const char *texts[] = {
		"orderfile runtime: ", subject, ": ", problem, cause, "; ", advice, "\n"};
	struct iovec parts[sizeof texts / sizeof *texts];
	for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
		parts[i] = (struct iovec){(void *)texts[i], length_of(texts[i])};
	SYSTEM_CALL(writev, STDERR_FILENO, (long)parts, sizeof parts / sizeof *parts);
}
