/* Sorts the user's operands into readings: which reader takes which files together. */
#include "trace/read.h"

#include <dirent.h>
#include <elf.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "trace/filter.h"
#include "trace/symbolizer.h"

struct planned_reading {
	const struct trace_reader *reader;
	ARRAY(struct trace_file) files;
	const char *source;
	const char *only_named_file; /* if there is no other file; messages then name this */
	size_t operand;
};

struct plan {
	const struct trace_request *request;
	const struct trace_reader *forced;
	ARRAY(struct planned_reading) readings;
	struct id_table groups; /* of joined files, by reader and directory */
	index_array reading_by_group;
	size_t file_count;
	struct arena arena;
};

static void plan_deinit(struct plan *plan)
{
	ARRAY_EACH (reading, plan->readings) {
		ARRAY_EACH (file, reading->files)
			input_free(file->kept_open);
		free(reading->files.items);
	}
	free(plan->readings.items);
	free(plan->reading_by_group.items);
	id_table_deinit(&plan->groups);
	arena_deinit(&plan->arena);
}

static enum of_status list_formats(text_buffer *list, struct of_error *err)
{
	for (const struct trace_reader *const *reader = trace_readers; *reader; reader++) {
		if (list->count)
			TRY(text_append_string(list, ", ", err));
		TRY(text_append_string(list, (*reader)->name, err));
	}
	return OF_OK;
}

static enum of_status find_forced_reader(struct plan *plan, struct of_error *err)
{
	for (const struct trace_reader *const *reader = trace_readers; *reader; reader++)
		if (text_equals((*reader)->name, plan->request->format))
			plan->forced = *reader;
	if (plan->forced)
		return OF_OK;
	AUTO_FREE text_buffer formats = {0};
	TRY(list_formats(&formats, err));
	return FAIL(err, OF_E_USAGE, "there is no input format '%s'; the formats are %s",
		    plan->request->format, formats.items);
}

#define COMPRESSED(tool) "compressed; read it through a pipe: `" tool " FILE | orderfile ... -`"
#define LLVM_PROFILE "a binary LLVM profile; convert it with `llvm-profdata merge --text`"
#define UFTRACE_MAGIC "Ftrace!"
#define UTF_16 "UTF-16 text; save it as UTF-8"

/* Files that are one step away from a trace. */
static const struct {
	const char *start, *advice;
} near_misses[] = {
	{ELFMAG, "a binary, not a trace; name a binary with -b, and make a trace with `orderfile "
		 "record`"},
	{"PERFILE2", "perf's own data; convert it with `perf script --no-demangle`"},
	{"\x81rforpl\xff", LLVM_PROFILE},
	{"\x81Rforpl\xff", LLVM_PROFILE},
	{"\xfflprofi\x81", LLVM_PROFILE},
	{UFTRACE_MAGIC,
	 "part of uftrace's data; convert that with `uftrace dump --chrome --demangle=no`"},
	{"uftrace file header", "uftrace's plain dump; write it with `uftrace dump --chrome`"},
	{"\x1f\x8b", COMPRESSED("zcat")},
	{"\x28\xb5\x2f\xfd", COMPRESSED("zstdcat")},
	{"\xfd\x37zXZ", COMPRESSED("xzcat")},
	{"\xff\xfe", UTF_16},
	{"\xfe\xff", UTF_16},
};

static enum of_status refuse(struct input *input, const struct trace_head *head,
			     struct of_error *err)
{
	if (head->length == 0)
		return FAIL(err, OF_E_INPUT, "%s: the file is empty; record the trace again",
			    head->path);
	for (size_t i = 0; i < COUNT_OF(near_misses); i++)
		if (text_after(head->text, near_misses[i].start))
			return FAIL(err, OF_E_INPUT, "%s: this is %s", head->path,
				    near_misses[i].advice);
	/* Text whose lines cannot be told apart is refused for that. */
	char *line;
	if (strlen(head->text) == head->length)
		TRY(input_line(input, &line, err));
	AUTO_FREE text_buffer formats = {0};
	TRY(list_formats(&formats, err));
	return FAIL(err, OF_E_INPUT,
		    "%s: not a trace in a known format (%s); if it is one that is damaged, name "
		    "its format with --input-format to see where",
		    head->path, formats.items);
}

static const struct trace_reader *recognize(const struct trace_head *head)
{
	for (const struct trace_reader *const *reader = trace_readers; *reader; reader++)
		if ((*reader)->recognizes && !(head->is_in_directory && (*reader)->is_guess) &&
		    (*reader)->recognizes(head))
			return *reader;
	return NULL;
}

/* The reading that @path belongs to: a new one, or that of its neighbours if they are joined. */
static enum of_status find_reading(struct plan *plan, const struct trace_reader *reader,
				   const char *path, uint64_t run, size_t operand,
				   struct planned_reading **out, struct of_error *err)
{
	uint32_t index = plan->readings.count;
	struct planned_reading fresh = {.reader = reader, .source = path, .operand = operand};
	for (uint32_t i = 0; reader->joins_all_files && i < plan->readings.count; i++)
		if (plan->readings.items[i].reader == reader)
			index = i;
	if ((reader->joins_files || run) && !text_equals(path, "-")) {
		size_t length = path_file_name(path) - path;
		fresh.source = ".";
		if (length)
			TRY(arena_copy(&plan->arena, path, length > 1 ? length - 1 : 1,
				       &fresh.source, err));
		struct stat directory;
		if (stat(fresh.source, &directory) != 0)
			return FAIL_SYSTEM(err, "%s: cannot open", fresh.source);
		uint64_t key[] = {(uintptr_t)reader, directory.st_dev, directory.st_ino, run};
		fresh.source = run ? path : fresh.source;
		uint32_t group;
		TRY(id_table_add(&plan->groups, key, sizeof key, &group, err));
		if (group == plan->reading_by_group.count)
			TRY(ARRAY_PUSH(plan->reading_by_group, index, err));
		index = plan->reading_by_group.items[group];
	}
	if (index == plan->readings.count)
		TRY(ARRAY_PUSH(plan->readings, fresh, err));
	*out = &plan->readings.items[index];
	return OF_OK;
}

static enum of_status plan_file(struct plan *plan, const char *path, size_t operand,
				bool in_directory, struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	const char *bytes;
	size_t length;
	TRY(input_peek(input, &bytes, &length, err));
	const char *text = skip_byte_order_mark(bytes);
	struct trace_head head = {input->name, text, length - (text - bytes), in_directory};
	const struct trace_reader *reader = plan->forced ? plan->forced : recognize(&head);
	if (!reader && (!in_directory || text_after(text, UFTRACE_MAGIC)))
		return refuse(input, &head, err);
	if (!reader) {
		warnings_add(plan->request->warnings, "%s: skipped: not a trace in a known format",
			     path);
		return OF_OK;
	}
	if (in_directory && plan->request->output_path &&
	    paths_are_one_file(path, plan->request->output_path))
		return FAIL(err, OF_E_USAGE,
			    "%s: this input would be overwritten; give --output another file",
			    path);
	if (!reader->recognizes)
		return FAIL(err, OF_E_USAGE, "%s: a %s trace is a directory; name that", path,
			    reader->name);

	struct planned_reading *reading;
	uint64_t run = reader->run_of_part ? reader->run_of_part(&head) : 0;
	TRY(find_reading(plan, reader, path, run, operand, &reading, err));
	TRY(ARRAY_PUSH(reading->files, ((struct trace_file){.path = path, .operand = operand}),
		       err));
	plan->file_count++;
	if (!in_directory && reading->files.count == 1)
		reading->only_named_file = path;
	if (text_equals(path, "-") || !path_is_regular_file(path))
		reading->files.items[reading->files.count - 1].kept_open = TAKE(input);
	return OF_OK;
}

static enum of_status list_files(struct plan *plan, const char *path, text_array *files,
				 struct of_error *err)
{
	DIR *directory = opendir(path);
	if (!directory)
		return FAIL_SYSTEM(err, "%s: cannot open", path);
	enum of_status status = OF_OK;
	for (struct dirent *entry; status == OF_OK && (entry = readdir(directory));) {
		if (entry->d_name[0] == '.')
			continue;
		const char *file;
		status = path_join(&plan->arena, path, entry->d_name, &file, err);
		if (status == OF_OK && path_is_regular_file(file))
			status = ARRAY_PUSH(*files, file, err);
	}
	closedir(directory);
	ARRAY_SORT(*files, compare_texts);
	return status;
}

static enum of_status plan_directory(struct plan *plan, const char *path, size_t operand,
				     struct of_error *err)
{
	for (const struct trace_reader *const *reader = trace_readers; *reader; reader++) {
		if (!(*reader)->recognizes_directory ||
		    (plan->forced ? plan->forced != *reader
				  : !(*reader)->recognizes_directory(path)))
			continue;
		struct planned_reading *reading;
		TRY(find_reading(plan, *reader, path, 0, operand, &reading, err));
		return ARRAY_PUSH(reading->files, ((struct trace_file){.path = path}), err);
	}
	AUTO_FREE text_array files = {0};
	TRY(list_files(plan, path, &files, err));
	size_t before = plan->file_count;
	ARRAY_EACH (file, files)
		TRY(plan_file(plan, *file, operand, true, err));
	if (plan->file_count == before)
		return FAIL(err, OF_E_INPUT,
			    "%s: there is no trace in this directory; name the one that holds the "
			    "logs, or the files themselves",
			    path);
	return OF_OK;
}

static void warn_of_idle_option(const struct plan *plan, const struct trace_reader *reader)
{
	const char *option =
		reader->given_option ? reader->given_option(&plan->request->readers) : NULL;
	ARRAY_EACH (reading, plan->readings)
		if (reading->reader == reader)
			return;
	if (option)
		warnings_add(plan->request->warnings,
			     "%s has no effect, as no input is in the %s format; for a merged "
			     "trace, give "
			     "it to `merge`",
			     option, reader->name);
}

static enum of_status read_planned(struct planned_reading *planned, struct trace_reading reading,
				   struct of_error *err)
{
	struct trace_file *first = reading.files = planned->files.items;
	reading.file_count = planned->files.count;
	bool is_named = reading.file_count == 1 && planned->only_named_file;
	reading.source = is_named ? planned->only_named_file : planned->source;
	reading.operand = planned->operand;
	if (planned->reader->recognizes && !planned->reader->joins_files && !first->kept_open)
		TRY(input_open(first->path, &first->kept_open, err));
	reading.input = first->kept_open;
	SCOPED(symbolizer)
	struct symbolizer symbolizer = {
		.reading = &reading, .copies_stored_names = reading.options->copies_native_names};
	reading.symbolizer = &symbolizer;
	TRY(planned->reader->read(&reading, err));
	input_free(TAKE(first->kept_open));
	symbolizer_report(&symbolizer);
	return OF_OK;
}

enum of_status traces_read(const struct trace_request *request, struct catalog *catalog,
			   struct event_sink *sink, struct of_error *err)
{
	AUTO(filter) struct filter *filter = NULL;
	TRY(filter_insert(request->filter, catalog, &sink, &filter, err));
	SCOPED(plan) struct plan plan = {.request = request};
	if (request->format)
		TRY(find_forced_reader(&plan, err));
	for (size_t i = 0; i < request->path_count; i++) {
		const char *path = request->paths[i];
		if (!text_equals(path, "-") && path_is_directory(path))
			TRY(plan_directory(&plan, path, i, err));
		else
			TRY(plan_file(&plan, path, i, false, err));
	}
	ARRAY_EACH (planned, plan.readings)
		TRY(read_planned(planned, reading_for(request, catalog, sink), err));
	for (const struct trace_reader *const *reader = trace_readers; *reader; reader++)
		warn_of_idle_option(&plan, *reader);
	filter_warn_of_unused_words(filter, request->warnings);
	return binder_check_debug_file(&catalog->binder, catalog->modules.items,
				       catalog->modules.count, err);
}

enum of_status trace_open_module(const struct trace_request *request, struct catalog *catalog,
				 const char *module_path, const struct binary **out,
				 struct of_error *err)
{
	(void)request;
	const struct module *module = catalog->modules.items;
	while (module->path != module_path)
		module++;
	return binder_open(&catalog->binder, module, out, err);
}
