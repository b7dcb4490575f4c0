#include "runtime/settings.h"

#include <elf.h>
#include <unistd.h>

#define DEFAULT_DIRECTORY "orderfile-logs"
#define DEFAULT_SIZE_LIMIT ((uint64_t)4 << 30)
#define LEAST_SIZE_LIMIT ((uint64_t)64 << 10)

static struct record_file file;

static bool is_word(const char *text, const char *word)
{
	const char *rest = of_rt_after(text, word);
	return rest && !*rest;
}

static enum mode parse_mode(const char *text)
{
	return is_word(text, "first")  ? MODE_FIRST_CALLS
	       : is_word(text, "full") ? MODE_FULL
	       : is_word(text, "off")  ? MODE_OFF
				       : MODE_UNSET;
}

/* 0 if @text is not a size. */
static uint64_t parse_size(const char *text)
{
	const char *end = text;
	uint64_t number = of_rt_scan(&end, 10);
	unsigned shift = is_word(end, "K")   ? 10
			 : is_word(end, "M") ? 20
			 : is_word(end, "G") ? 30
					     : 0;
	bool fits = end - text < 20 && number <= UINT64_MAX >> shift;
	return fits && (shift || !*end) ? number << shift : 0;
}

/* Takes one NAME=VALUE. An empty value leaves the default. */
static bool apply_variable(struct settings *settings, const char *variable)
{
	const char *value, *advice = NULL;
	if ((value = of_rt_after(variable, "ORDERFILE_LOG_MODE=")) && *value) {
		settings->mode = parse_mode(value);
		if (settings->mode == MODE_UNSET)
			advice = "the modes are first, full and off";
	} else if ((value = of_rt_after(variable, "ORDERFILE_LOG_LIMIT=")) && *value) {
		settings->size_limit = parse_size(value);
		if (settings->size_limit < LEAST_SIZE_LIMIT)
			advice = "give a size of at least 64K, such as 500M or 8G";
	} else if ((value = of_rt_after(variable, "ORDERFILE_LOG_DIR=")) && *value) {
		/* If it is cut, it leaves no room for a file name, which is reported then. */
		settings->directory[0] = '\0';
		of_rt_append(settings->directory, sizeof settings->directory, value);
	}
	if (advice)
		of_rt_complain(variable, "not understood, so nothing is recorded", 0, advice);
	return !advice;
}

static bool read_environment(struct settings *settings)
{
	bool usable = true;
	if (environ) {
		for (char **variable = environ; *variable; variable++)
			usable &= apply_variable(settings, *variable);
	} else if (of_rt_open_records(&file, "/proc/self/environ") == 0) {
		/* libc has not set `environ` yet when ifunc resolvers and .preinit_array run. */
		for (const char *variable; (variable = of_rt_next_record(&file, '\0'));)
			usable &= apply_variable(settings, variable);
		SYSTEM_CALL(close, file.descriptor);
	}
	return usable;
}

/* The kernel's 16 random bytes seed the stack protector, so only a short digest of them is kept. */
static uint32_t digest(const unsigned char *random_bytes)
{
	uint64_t hash = 0;
	for (size_t i = 0; i < 16; i++) {
		hash = (hash ^ random_bytes[i]) * 0x9e3779b97f4a7c15;
		hash ^= hash >> 29;
	}
	return hash >> 32;
}

/* Returns 0 or a negative errno. */
static long read_auxiliary_vector(struct settings *settings, bool *is_privileged)
{
	long error = of_rt_open_records(&file, "/proc/self/auxv");
	if (error)
		return error;
	uintptr_t entry[2] = {0, 0};
	while (SYSTEM_CALL(read, file.descriptor, (long)entry, sizeof entry) == sizeof entry) {
		if (entry[0] == AT_SYSINFO_EHDR)
			settings->vdso = (const void *)entry[1];
		else if (entry[0] == AT_ENTRY)
			settings->entry_point = entry[1];
		else if (entry[0] == AT_RANDOM)
			settings->image = digest((const unsigned char *)entry[1]);
		else if (entry[0] == AT_SECURE)
			*is_privileged = entry[1];
	}
	SYSTEM_CALL(close, file.descriptor);
	return 0;
}

static bool may_record(struct settings *settings)
{
	bool is_privileged = false;
	long error = read_auxiliary_vector(settings, &is_privileged);
	if (error)
		of_rt_complain("/proc/self/auxv", "cannot read, so nothing is recorded", error,
			       "mount /proc, and run the program without set-user-id");
	else if (is_privileged)
		of_rt_complain("this program",
			       "has more rights than its user, so nothing is recorded", 0,
			       "run it without set-user-id or file capabilities");
	return !error && !is_privileged;
}

void of_rt_read_settings(struct settings *settings)
{
	settings->mode = MODE_FIRST_CALLS;
	settings->size_limit = DEFAULT_SIZE_LIMIT;
	of_rt_append(settings->directory, sizeof settings->directory, DEFAULT_DIRECTORY);
	if (!read_environment(settings) || settings->mode == MODE_OFF || !may_record(settings))
		settings->mode = MODE_OFF;
}
