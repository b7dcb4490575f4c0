#include "run/record/system/proc.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/text.h"

static int proc_directory = -1;

enum of_status proc_init(struct of_error *err)
{
	proc_directory = open("/proc", O_PATH | O_DIRECTORY | O_CLOEXEC);
	char self[16];
	ssize_t length = readlinkat(proc_directory, "self", self, sizeof self - 1);
	self[length < 0 ? 0 : length] = '\0';
	/* A process can have the same number in two namespaces, so the depth is checked too. */
	struct proc_status status;
	if (strtol(self, NULL, 10) == getpid() && proc_read_status(getpid(), &status) &&
	    status.inner_namespaces == 0)
		return OF_OK;
	return FAIL(err, OF_E_SYSTEM,
		    "/proc is missing, or belongs to another pid namespace; mount this namespace's "
		    "own there (for unshare, add --mount-proc)");
}

void proc_deinit(void)
{
	if (proc_directory >= 0)
		close(proc_directory);
	proc_directory = -1;
}

int proc_open(pid_t thread, const char *entry, int flags)
{
	char path[PATH_MAX + 32];
	snprintf(path, sizeof path, "%d/%s", thread, entry);
	return openat(proc_directory, path, flags | O_CLOEXEC);
}

bool proc_read_link(pid_t thread, const char *entry, char *text, size_t size)
{
	char path[64];
	snprintf(path, sizeof path, "%d/%s", thread, entry);
	ssize_t length = readlinkat(proc_directory, path, text, size - 1);
	text[length < 0 ? 0 : length] = '\0';
	return length >= 0;
}

int proc_open_path(pid_t thread, const char *path, int flags)
{
	char entry[PATH_MAX + 8];
	snprintf(entry, sizeof entry, "%s/%s", *path == '/' ? "root" : "cwd", path);
	return proc_open(thread, entry, flags);
}

static struct proc_lines open_lines(pid_t thread, const char *entry)
{
	int descriptor = proc_open(thread, entry, O_RDONLY);
	FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r");
	if (descriptor >= 0 && !file)
		close(descriptor);
	return (struct proc_lines){.file = file};
}

static char *next_line(struct proc_lines *lines)
{
	if (!lines->file || getline(&lines->line, &lines->size, lines->file) <= 0)
		return NULL;
	lines->line[strcspn(lines->line, "\n")] = '\0';
	return lines->line;
}

void proc_lines_deinit(struct proc_lines *lines)
{
	if (lines->file)
		fclose(lines->file);
	free(lines->line);
}

/* The thread's id in each namespace, from the outermost in. */
static void parse_ids(const char *ids, struct proc_status *out)
{
	for (const char *tab; (tab = strchr(ids, '\t')); ids = tab + 1)
		out->inner_namespaces++;
	out->own_id = strtol(ids, NULL, 10);
}

bool proc_read_status(pid_t thread, struct proc_status *out)
{
	*out = (struct proc_status){.own_id = thread};
	SCOPED(proc_lines) struct proc_lines lines = open_lines(thread, "status");
	for (const char *line, *value; (line = next_line(&lines));) {
		if ((value = text_after(line, "Name:\t")))
			snprintf(out->name, sizeof out->name, "%s", value);
		else if ((value = text_after(line, "State:\t")))
			out->running = *value == 'R';
		else if ((value = text_after(line, "Tgid:\t")))
			out->process = strtol(value, NULL, 10);
		else if ((value = text_after(line, "PPid:\t")))
			out->parent = strtol(value, NULL, 10);
		else if ((value = text_after(line, "NSpid:\t")))
			parse_ids(value, out);
		else if ((value = text_after(line, "ShdPnd:\t")))
			scan_hex(&value, &out->pending);
		else if ((value = text_after(line, "SigPnd:\t")))
			scan_hex(&value, &out->own_pending);
		else if ((value = text_after(line, "SigBlk:\t")))
			scan_hex(&value, &out->blocked);
		else if ((value = text_after(line, "SigIgn:\t")))
			scan_hex(&value, &out->ignored);
		else if ((value = text_after(line, "SigCgt:\t")))
			return scan_hex(&value, &out->caught);
	}
	return false;
}

unsigned proc_count_filters(pid_t thread)
{
	SCOPED(proc_lines) struct proc_lines lines = open_lines(thread, "status");
	for (const char *line, *value; (line = next_line(&lines));)
		if ((value = text_after(line, "Seccomp_filters:\t")))
			return strtoul(value, NULL, 10);
	return 0;
}

/* "NUMBER 0xFIRST 0xSECOND ..." */
bool proc_read_first_argument(pid_t thread, uint64_t *out)
{
	SCOPED(proc_lines) struct proc_lines lines = open_lines(thread, "syscall");
	const char *line = next_line(&lines);
	uint64_t number;
	return line && scan_decimal(&line, &number) && (line = text_after(line, " 0x")) &&
	       scan_hex(&line, out);
}

uint64_t proc_auxiliary_value(pid_t thread, uint64_t type)
{
	struct {
		uint64_t type, value;
	} entries[64];
	int descriptor = proc_open(thread, "auxv", O_RDONLY);
	if (descriptor < 0)
		return 0;
	ssize_t length = read(descriptor, entries, sizeof entries);
	close(descriptor);
	for (ssize_t i = 0; i < length / (ssize_t)sizeof *entries; i++)
		if (entries[i].type == type)
			return entries[i].value;
	return 0;
}

struct proc_lines proc_open_mappings(pid_t thread)
{
	return open_lines(thread, "maps");
}

static bool scan_field(const char **line, uint64_t *value, char separator)
{
	return scan_hex(line, value) && *(*line)++ == separator;
}

/* The list writes a line break in a path as \012. */
static const char *unescape_path(char *path)
{
	for (char *escape = path; (escape = strstr(escape, "\\012"));) {
		*escape++ = '\n';
		memmove(escape, escape + 3, strlen(escape + 3) + 1);
	}
	return path;
}

/* "START-END r-xp OFFSET MAJOR:MINOR INODE PATH" */
static bool parse_mapping(char *line, struct mapping *out)
{
	const char *next = line;
	if (!scan_field(&next, &out->start, '-') || !scan_field(&next, &out->end, ' ') ||
	    strnlen(next, 5) < 5)
		return false;
	out->is_private_code = next[2] == 'x' && next[3] == 'p';
	next += 5;
	uint64_t major, minor;
	if (!scan_field(&next, &out->file_offset, ' ') || !scan_field(&next, &major, ':') ||
	    !scan_field(&next, &minor, ' ') || !scan_decimal(&next, &out->file.inode))
		return false;
	out->file.device = makedev(major, minor);
	out->path = unescape_path(line + (next - line) + strspn(next, " "));
	return true;
}

bool proc_next_mapping(struct proc_lines *mappings, struct mapping *out)
{
	for (char *line; (line = next_line(mappings));)
		if (parse_mapping(line, out))
			return true;
	return false;
}

struct mapped_file proc_file_at(pid_t thread, uint64_t address)
{
	SCOPED(proc_lines) struct proc_lines mappings = proc_open_mappings(thread);
	for (struct mapping mapping; proc_next_mapping(&mappings, &mapping);)
		if (mapping.start <= address && address < mapping.end)
			return mapping.file;
	return (struct mapped_file){0};
}

struct mapped_file proc_identify_file(int descriptor)
{
	void *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, descriptor, 0);
	if (page == MAP_FAILED)
		return (struct mapped_file){0};
	struct mapped_file file = proc_file_at(getpid(), (uintptr_t)page);
	munmap(page, 1);
	return file;
}
