/* cygprofile's offset dumps, one for each process and phase, and their call-graph variant. */
#include <stdlib.h>

#include "base/path.h"
#include "trace/cygprofile/hook_sites.h"
#include "trace/json_stream.h"
#include "trace/scan.h"

/* What a file's name says: `profile-hitmap-[TYPE-]PID-NANOSECONDS.txt[_PHASE]`. */
struct dump_name {
	uint64_t process, time, phase;
};

struct callee {
	uint64_t index, offset;
};

struct dump_reader {
	struct trace_reading *reading;
	struct hook_sites sites;
	uint32_t module;
	struct input *input;
	struct dump_name name;
	ARRAY(struct callee) callees;
	ARRAY(struct event) edges;
};

static void dump_reader_deinit(struct dump_reader *reader)
{
	hook_sites_deinit(&reader->sites);
	input_free(reader->input);
	free(reader->callees.items);
	free(reader->edges.items);
}

/* The start of the number that ends at @end and follows a dash, or NULL. */
static const char *number_before(const char *text, const char *end, uint64_t *number)
{
	const char *start = end;
	while (start > text && is_digit(start[-1]))
		start--;
	const char *digits = start;
	return start > text && start[-1] == '-' && scan_decimal(&digits, number) ? start : NULL;
}

/* Works from the right, because a process type may have dashes. */
static bool parse_name(const char *path, struct dump_name *name)
{
	*name = (struct dump_name){0};
	const char *text = strstr(path_file_name(path), "hitmap-");
	const char *extension = text ? strrchr(text, '.') : NULL, *rest = extension;
	if (!rest || !scan_text(&rest, ".txt") ||
	    (*rest && !(*rest == '_' && parse_decimal(rest + 1, &name->phase))))
		return false;
	const char *time = number_before(text, extension, &name->time);
	return time && number_before(text, time - 1, &name->process);
}

static int by_time_then_phase(const void *left, const void *right)
{
	const char *left_path = ((const struct trace_file *)left)->path;
	const char *right_path = ((const struct trace_file *)right)->path;
	struct dump_name a, b;
	parse_name(left_path, &a);
	parse_name(right_path, &b);
	if (a.time != b.time)
		return COMPARE(a.time, b.time);
	return a.phase != b.phase ? COMPARE(a.phase, b.phase)
				  : strcmp(path_file_name(left_path), path_file_name(right_path));
}

static enum of_status find_symbol(struct dump_reader *reader, uint64_t offset, uint32_t *symbol,
				  struct of_error *err)
{
	return catalog_add_address(reader->reading->catalog, reader->module,
				   hook_sites_address(&reader->sites, offset), symbol, err);
}

static enum of_status send_first_call(struct dump_reader *reader, uint64_t offset, bool is_rounded,
				      struct of_error *err)
{
	TRY(hook_sites_note(&reader->sites, offset, is_rounded, err));
	struct event event = {.kind = EVENT_FIRST_CALL, .process = reader->name.process};
	TRY(find_symbol(reader, offset, &event.symbol, err));
	return sink_accept(reader->reading->sink, &event, err);
}

/* What is left of a cut offset is still a number, though hardly the place of a hook. */
static bool may_be_cut(const struct dump_reader *reader, uint64_t offset)
{
	return reader->input->line_was_cut && !hook_sites_is_certain(&reader->sites, offset);
}

static enum of_status read_offsets(struct dump_reader *reader, struct of_error *err)
{
	TRY_EACH_LINE (line, input_content_line, reader->input, err) {
		uint64_t offset;
		if (!parse_decimal(line, &offset))
			return FAIL_AT_LINE(
				reader->input, err,
				"expected one decimal offset; mend or remove this line");
		if (may_be_cut(reader, offset))
			reading_warn_of_cut_line(reader->reading, reader->input);
		else
			TRY(send_first_call(reader, offset, false, err));
	}
	return OF_OK;
}

static enum of_status get_number(const struct dump_reader *reader, const json_t *object,
				 const char *key, uint64_t *number, struct of_error *err)
{
	const json_t *value = json_object_get(object, key);
	double real = json_real_value(value);
	if (json_is_real(value) && real >= 0 && real < 0x1p64)
		*number = (uint64_t)real;
	else if (!json_is_string(value) || !parse_decimal(json_string_value(value), number))
		return FAIL_AT_LINE(
			reader->input, err,
			"an entry of the call graph has no number \"%s\"; copy or write "
			"the dump again",
			key);
	return OF_OK;
}

static enum of_status read_caller(struct dump_reader *reader, const json_t *caller, uint32_t callee,
				  struct of_error *err)
{
	struct event edge = {.kind = EVENT_EDGE, .symbol = callee, .process = reader->name.process};
	uint64_t offset;
	TRY(get_number(reader, caller, "caller_offset", &offset, err));
	TRY(get_number(reader, caller, "count", &edge.calls, err));
	if (offset) {
		/* It is a return address, which for a last call lies past the caller's end. */
		uint64_t address = hook_sites_address(&reader->sites, offset);
		address -= binary_find_address(reader->sites.binary, address - 1) != NO_INDEX;
		TRY(catalog_add_address(reader->reading->catalog, reader->module, address,
					&edge.caller, err));
		TRY(ARRAY_PUSH(reader->edges, edge, err));
	}
	/* Caller 0 collects the calls from everywhere else, so only the callee's count has them. */
	edge.kind = EVENT_COST;
	return ARRAY_PUSH(reader->edges, edge, err);
}

static enum of_status read_callee(void *context, const json_t *entry, struct of_error *err)
{
	struct dump_reader *reader = context;
	struct callee callee;
	TRY(get_number(reader, entry, "index", &callee.index, err));
	TRY(get_number(reader, entry, "callee_offset", &callee.offset, err));
	TRY(ARRAY_PUSH(reader->callees, callee, err));
	uint32_t symbol;
	TRY(find_symbol(reader, callee.offset, &symbol, err));
	const json_t *callers = json_object_get(entry, "caller_and_count");
	for (size_t i = 0; i < json_array_size(callers); i++)
		TRY(read_caller(reader, json_array_get(callers, i), symbol, err));
	return OF_OK;
}

static int by_index(const void *left, const void *right)
{
	const struct callee *a = left, *b = right;
	return a->index != b->index ? COMPARE(a->index, b->index) : COMPARE(a->offset, b->offset);
}

static enum of_status read_call_graph(struct dump_reader *reader, struct of_error *err)
{
	reader->callees.count = reader->edges.count = 0;
	bool lost_element;
	TRY(json_stream_each(reader->input, "call_graph", read_callee, reader, &lost_element, err));
	ARRAY_SORT(reader->callees, by_index);
	ARRAY_EACH (callee, reader->callees)
		TRY(send_first_call(reader, callee->offset, true, err));
	ARRAY_EACH (edge, reader->edges)
		TRY(sink_accept(reader->reading->sink, edge, err));
	return OF_OK;
}

static bool is_json(const char *text)
{
	return text[strspn(text, " \t\r\n")] == '{';
}

static enum of_status open_dump(struct dump_reader *reader, size_t file, bool *is_call_graph,
				struct of_error *err)
{
	input_free(TAKE(reader->input));
	TRY(reading_open(reader->reading, file, &reader->input, err));
	const char *head;
	size_t length;
	TRY(input_peek(reader->input, &head, &length, err));
	*is_call_graph = is_json(skip_byte_order_mark(head));
	return OF_OK;
}

static enum of_status begin_run(struct dump_reader *reader, struct of_error *err)
{
	struct trace_reading *reading = reader->reading;
	struct run_header header = {.content = RUN_HAS_ORDER | RUN_IS_COMPLETE};
	for (size_t i = 0; i < reading->file_count; i++) {
		bool is_pipe = reading->files[i].kept_open != NULL, is_call_graph;
		TRY(open_dump(reader, i, &is_call_graph, err));
		if (is_pipe)
			reading->files[i].kept_open = TAKE(reader->input);
		if (is_call_graph)
			header.content |= RUN_HAS_EDGES | RUN_HAS_COSTS;
	}
	TRY(reading_begin_run(reading, header, err));
	return reading_use_binary(reading, NULL, reader->sites.binary, &reader->module, err);
}

static enum of_status read_dumps(struct trace_reading *reading, struct of_error *err)
{
	array_sort(reading->files, reading->file_count, sizeof *reading->files, by_time_then_phase);
	SCOPED(dump_reader) struct dump_reader reader = {.reading = reading};
	TRY(hook_sites_init(&reader.sites, reading, err));
	TRY(begin_run(&reader, err));
	uint64_t phase = 0;
	for (size_t i = 0; i < reading->file_count; i++) {
		parse_name(reading->files[i].path, &reader.name);
		struct event change = {.kind = EVENT_PHASE, .amount = reader.name.phase};
		if (change.amount != phase)
			TRY(sink_accept(reading->sink, &change, err));
		phase = change.amount;
		bool is_call_graph;
		TRY(open_dump(&reader, i, &is_call_graph, err));
		TRY(is_call_graph ? read_call_graph(&reader, err) : read_offsets(&reader, err));
	}
	return hook_sites_judge(&reader.sites, reading, err);
}

static bool is_offset(char *line)
{
	uint64_t offset;
	return parse_decimal(line, &offset);
}

static bool recognizes(const struct trace_head *head)
{
	struct dump_name name;
	if (parse_name(head->path, &name))
		return true;
	if (is_json(head->text))
		return strstr(head->text, "\"callee_offset\"") != NULL;
	return !head->is_in_directory && head_has_only(head, is_offset);
}

const struct trace_reader hitmap_reader = {
	.name = "hitmap",
	.summary = "cygprofile's offset dumps, with or without a call graph",
	.recognizes = recognizes,
	.joins_files = true,
	.read = read_dumps,
};
