#include "run/record/system/proc.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

struct proc_path proc_path(pid_t thread, const char *entry)
{
	struct proc_path path;
	snprintf(path.text, sizeof path.text, "/proc/%d/%s", thread, entry);
	return path;
}

struct proc_path proc_descriptor_path(pid_t thread, int descriptor)
{
	struct proc_path path;
	snprintf(path.text, sizeof path.text, "/proc/%d/fd/%d", thread, descriptor);
	return path;
}

static struct input *open_entry(pid_t thread, const char *entry)
{
	struct input *input = NULL;
	return input_open(proc_path(thread, entry).text, &input, NULL) == OF_OK ? input : NULL;
}

static char *next_line(struct input *input)
{
	char *line = NULL;
	return input && input_line(input, &line, NULL) == OF_OK ? line : NULL;
}

bool proc_read_status(pid_t thread, struct proc_status *out)
{
	*out = (struct proc_status){0};
	AUTO(input) struct input *input = open_entry(thread, "status");
	for (const char *line, *value; (line = next_line(input));) {
		if ((value = text_after(line, "Name:\t")))
			snprintf(out->name, sizeof out->name, "%s", value);
		else if ((value = text_after(line, "State:\t")))
			out->running = *value == 'R';
		else if ((value = text_after(line, "Tgid:\t")))
			out->process = strtol(value, NULL, 10);
		else if ((value = text_after(line, "PPid:\t")))
			out->parent = strtol(value, NULL, 10);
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

bool proc_read_waiting_call(pid_t thread, uint64_t *number)
{
	AUTO(input) struct input *input = open_entry(thread, "syscall");
	const char *line = next_line(input);
	return line && scan_decimal(&line, number);
}

uint64_t proc_auxiliary_value(pid_t thread, uint64_t type)
{
	struct {
		uint64_t type, value;
	} entries[64];
	int descriptor = open(proc_path(thread, "auxv").text, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0)
		return 0;
	ssize_t length = read(descriptor, entries, sizeof entries);
	close(descriptor);
	for (ssize_t i = 0; i < length / (ssize_t)sizeof *entries; i++)
		if (entries[i].type == type)
			return entries[i].value;
	return 0;
}

struct input *proc_open_mappings(pid_t thread)
{
	return open_entry(thread, "maps");
}

/* "START-END r-xp OFFSET DEVICE INODE PATH" */
static bool parse_code_mapping(const char *line, struct code_mapping *out)
{
	if (!scan_hex(&line, &out->start) || *line++ != '-' || !scan_hex(&line, &out->end) ||
	    strnlen(line, 6) < 6 || line[3] != 'x' || line[4] != 'p')
		return false;
	line += 6;
	return scan_hex(&line, &out->file_offset) && (out->path = strchr(line, '/'));
}

bool proc_next_code_mapping(struct input *mappings, struct code_mapping *out)
{
	for (const char *line; (line = next_line(mappings));)
		if (parse_code_mapping(line, out))
			return true;
	return false;
}

bool proc_has_file_code_at(pid_t thread, uint64_t address)
{
	AUTO(input) struct input *mappings = proc_open_mappings(thread);
	for (struct code_mapping mapping; proc_next_code_mapping(mappings, &mapping);)
		if (mapping.start <= address && address < mapping.end)
			return true;
	return false;
}

bool proc_path_leads_to(pid_t thread, const char *path, const struct stat *file)
{
	char whole[PATH_MAX + sizeof(struct proc_path)];
	snprintf(whole, sizeof whole, "%s/%s",
		 proc_path(thread, *path == '/' ? "root" : "cwd").text, path);
	return path_leads_to(whole, file);
}
