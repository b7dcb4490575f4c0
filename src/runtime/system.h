/*
 * The kernel, reached without libc. A hook may run before libc is ready, or inside the program's
 * own instrumented open() or strlen(), and must leave errno alone. So the runtime calls nothing
 * outside itself. Its internal names start with of_rt_, as the archive shares the program's name
 * space.
 */
#ifndef RUNTIME_SYSTEM_H
#define RUNTIME_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELEASE)
#define REPLACE(variable, expected, value)                                                         \
	__sync_bool_compare_and_swap(&(variable), expected, value)

#pragma GCC visibility push(hidden)

/* SYSTEM_CALL(close, descriptor). A failure gives a negative errno. */
#define SYSTEM_CALL(name, ...) of_rt_system_call(SYS_##name, (const long[6]){__VA_ARGS__})
long of_rt_system_call(long number, const long arguments[6]);

/* Readable and writable memory, or NULL. */
void *of_rt_map(size_t size, int flags, long descriptor);

/* Blocks signals and excludes other threads, for rare work. It does not nest. */
void of_rt_lock(void);
void of_rt_unlock(void);

/* Reads a file whose records end in one separator. Too large for a signal stack: make it static. */
struct record_file {
	long descriptor;
	size_t start, end;
	char buffer[4096];
	char record[4352]; /* a longer one is cut */
};

/* Returns 0 or a negative errno. */
long of_rt_open_records(struct record_file *file, const char *path);
/* NULL at the end. */
char *of_rt_next_record(struct record_file *file, char separator);

/* What follows @prefix in @text, or NULL. */
const char *of_rt_after(const char *text, const char *prefix);
/* Reads digits, lower case if @base is 16, and moves past them. */
uint64_t of_rt_scan(const char **cursor, unsigned base);
/* Adds @text to the string in @buffer, and returns false if it had to be cut. */
bool of_rt_append(char *buffer, size_t size, const char *text);
bool of_rt_append_number(char *buffer, size_t size, uint64_t number);
void of_rt_copy(void *to, const void *from, size_t size);

/* One line on standard error: "orderfile runtime: SUBJECT: PROBLEM (CAUSE); ADVICE". */
void of_rt_complain(const char *subject, const char *problem, long error, const char *advice);

#pragma GCC visibility pop

#endif
