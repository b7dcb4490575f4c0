/* LLVM's temporal profile, as `llvm-profdata merge --text` writes it. Each trace is a run. */
#include <inttypes.h>

#include "base/path.h"
#include "trace/scan.h"

enum {
	DEFAULT_TRACE_LENGTH = 10000, /* where llvm-profdata cuts a trace, unless told otherwise */
};

static enum of_status find_traces(struct input *input, struct of_error *err)
{
	for (;;) {
		char *line;
		TRY(input_content_line(input, &line, err));
		if (!line || *line != ':')
			return FAIL(err, OF_E_INPUT,
				    "%s: this LLVM profile has no temporal traces; build with "
				    "-fprofile-generate -mllvm -pgo-temporal-instrumentation",
				    input->name);
		if (text_equals(line, ":temporal_prof_traces"))
			return OF_OK;
	}
}

static enum of_status refuse(const struct input *input, const char *line, const char *expected,
			     struct of_error *err)
{
	return FAIL_AT_LINE(input, err,
			    "the profile is %s: expected %s; write it again with `llvm-profdata "
			    "merge --text`",
			    !line || input->line_was_cut ? "cut short" : "damaged", expected);
}

static enum of_status read_number(struct input *input, const char *meaning, uint64_t *number,
				  struct of_error *err)
{
	char *line;
	TRY(input_content_line(input, &line, err));
	return line && parse_decimal(line, number) ? OF_OK : refuse(input, line, meaning, err);
}

/* A static is `file;name`, or from older releases `file:name`. */
static enum of_status send_name(struct trace_reading *reading, uint32_t module, char *name,
				struct of_error *err)
{
	char *separator = strrchr(name, ';');
	if (!separator && !strchr(name, '['))
		separator = strrchr(name, ':');
	const char *file = NULL;
	if (separator) {
		*separator = '\0';
		file = path_file_name(name);
		name = separator + 1;
	}
	if (!*name)
		return OF_OK;
	struct event event = {.kind = EVENT_FIRST_CALL};
	TRY(catalog_add_name(reading->catalog, module, name, file, &event.symbol, err));
	return sink_accept(reading->sink, &event, err);
}

static size_t count_names(const char *line)
{
	size_t count = !text_ends_with(line, ",");
	for (; (line = strchr(line, ',')); line++)
		count++;
	return count;
}

static enum of_status read_trace(struct trace_reading *reading, struct input *input,
				 uint64_t number, bool *was_capped, struct of_error *err)
{
	struct run_header header = {.content = RUN_HAS_ORDER};
	TRY(read_number(input, "a trace's weight", &header.weight, err));
	char *names;
	TRY(input_content_line(input, &names, err));
	if (!names || (input->line_was_cut && !text_ends_with(names, ",")))
		return refuse(input, names, "names, each followed by a comma", err);
	if (count_names(names) == DEFAULT_TRACE_LENGTH)
		*was_capped = true;
	else
		header.content |= RUN_IS_COMPLETE;

	SCOPED(arena) struct arena arena = {0};
	TRY(arena_format(&arena, &header.label, err, "%s#%" PRIu64, reading->source, number));
	TRY(reading_begin_run(reading, header, err));
	uint32_t module;
	TRY(reading_use_module(reading, UNNAMED_OBJECT, NULL, MODULE_UNNAMED, &module, err));
	for (char *name; (name = strsep(&names, ","));)
		TRY(send_name(reading, module, text_trim(name), err));
	return OF_OK;
}

static enum of_status read_temporal(struct trace_reading *reading, struct of_error *err)
{
	struct input *input = reading->input;
	TRY(find_traces(input, err));
	uint64_t stored, seen;
	TRY(read_number(input, "the number of traces", &stored, err));
	TRY(read_number(input, "the number of traces seen", &seen, err));
	bool was_capped = false;
	for (uint64_t i = 0; i < stored; i++)
		TRY(read_trace(reading, input, i + 1, &was_capped, err));
	if (was_capped)
		warnings_add(reading->warnings,
			     "%s: llvm-profdata cut traces at %d functions; merge again with a "
			     "greater --temporal-profile-max-trace-length",
			     input->name, DEFAULT_TRACE_LENGTH);
	if (seen > stored)
		warnings_add(reading->warnings,
			     "%s: llvm-profdata kept %" PRIu64 " of %" PRIu64
			     " traces; merge again "
			     "with a greater --temporal-profile-trace-reservoir-size",
			     input->name, stored, seen);
	return OF_OK;
}

static bool recognizes(const struct trace_head *head)
{
	static const char *const flags[] = {":ir", ":fe", ":csir", ":temporal_prof_traces"};
	struct head_lines lines;
	head_lines_init(&lines, head);
	for (const char *line; (line = head_lines_next(&lines)) && *line == ':';)
		for (size_t i = 0; i < COUNT_OF(flags); i++)
			if (text_equals(line, flags[i]))
				return true;
	return false;
}

const struct trace_reader temporal_reader = {
	.name = "temporal",
	.summary = "an LLVM temporal profile, from `llvm-profdata merge --text`",
	.recognizes = recognizes,
	.read = read_temporal,
};
