/* The samples that `perf script` prints, with or without call chains. */
#include <inttypes.h>
#include <stdlib.h>

#include "trace/foreign/perf_line.h"
#include "trace/foreign/perf_recognize.h"
#include "trace/scan.h"
#include "trace/symbolizer.h"

#define HOW_TO_WRITE                                                                               \
	"write the file with `perf script -F comm,pid,tid,time,event,ip,sym,symoff,dso`"

enum {
	/* Of one file. Only addresses without a name need them, and mostly a recent one. */
	MAPPINGS_KEPT = 256
};

struct mapped_range {
	uint64_t process, start, length, file_offset;
};

struct mapped_file {
	const char *build_id;
	ARRAY(struct mapped_range) ranges;
	size_t seen;
};

/* A frame that perf calls inlined, and so gives no file. */
struct inlined_frame {
	size_t position, name_at;
	struct reported_code code;
};

struct perf {
	struct trace_reading *reading;
	struct input *input;
	struct id_table file_ids;
	ARRAY(struct mapped_file) files;
	struct arena arena;

	bool has_begun, has_chains;
	bool has_headings, has_times;
	bool has_tabs; /* before the frames of chains, unless an editor has replaced them */
	const char *counted_event;
	uint64_t other_samples;
	uint64_t early_empty_samples; /* those before the first frame, which starts the run */
	bool in_sample;
	struct event sample;
	index_array frames; /* innermost first */
	uint64_t last_address;
	ARRAY(struct inlined_frame) inlined;
	text_buffer inlined_names;

	/* A frame waits for the next line, which may be its source line and call it inlined. */
	bool has_waiting_frame, waits_in_chain;
	struct perf_frame waiting_frame;
	text_buffer waiting_text;
};

static void perf_deinit(struct perf *perf)
{
	id_table_deinit(&perf->file_ids);
	ARRAY_EACH (file, perf->files)
		free(file->ranges.items);
	free(perf->files.items);
	arena_deinit(&perf->arena);
	free(perf->frames.items);
	free(perf->inlined.items);
	free(perf->inlined_names.items);
	free(perf->waiting_text.items);
}

static enum of_status add_mapping(struct perf *perf, const struct perf_mapping *mapping,
				  struct of_error *err)
{
	uint32_t id;
	TRY(id_table_add_text(&perf->file_ids, mapping->path, &id, err));
	TRY(ARRAY_EXTEND(perf->files, (size_t)id + 1, err));
	struct mapped_file *file = &perf->files.items[id];
	if (!file->build_id)
		TRY(arena_string(&perf->arena, mapping->build_id, &file->build_id, err));
	size_t slot = file->seen++ % MAPPINGS_KEPT;
	TRY(ARRAY_EXTEND(file->ranges, slot + 1, err));
	file->ranges.items[slot] = (struct mapped_range){mapping->process, mapping->start,
							 mapping->length, mapping->file_offset};
	return OF_OK;
}

static const struct mapped_file *find_file(const struct perf *perf, const char *path)
{
	static const struct mapped_file unmapped;
	uint32_t id = id_table_find_text(&perf->file_ids, path);
	return id == NO_INDEX ? &unmapped : &perf->files.items[id];
}

/*
 * A frame names its file, so a mapping of that file which holds the address is the right one even
 * if it was announced for another process, as it is for a forked child.
 */
static uint64_t file_offset_of(const struct mapped_file *file, uint64_t process, uint64_t address)
{
	const struct mapped_range *found = NULL;
	ARRAY_EACH (range, file->ranges)
		if (address - range->start < range->length &&
		    (!found || found->process != process || range->process == process))
			found = range;
	return found ? address - found->start + found->file_offset : NO_ADDRESS;
}

/* A chain has file offsets, and a lone frame its run-time address; perf's versions differ. */
static enum of_status find_unnamed(struct perf *perf, const struct reported_code *code,
				   const struct mapped_file *file, uint32_t *symbol,
				   struct of_error *err)
{
	uint64_t offset = file_offset_of(file, perf->sample.process, code->address);
	if (offset == NO_ADDRESS && perf->has_chains)
		offset = code->address;
	const struct binary *binary =
		symbolizer_trusted_binary(perf->reading->symbolizer, code->object);
	if (binary && binary->segments.count) {
		uint64_t address = binary_address_of_offset(binary, offset);
		address = address == NO_ADDRESS ? code->address : address;
		TRY(symbolizer_find_address(perf->reading->symbolizer, code->object,
					    address - code->is_return_address, symbol, err));
		if (*symbol != NO_INDEX)
			return OF_OK;
	}
	char name[sizeof "0x" + 16];
	snprintf(name, sizeof name, "0x%" PRIx64, offset == NO_ADDRESS ? code->address : offset);
	return symbolizer_add_other(perf->reading->symbolizer, code->object, name, CODE_UNKNOWN,
				    symbol, err);
}

static enum of_status begin_run(struct perf *perf, bool has_chains, struct of_error *err)
{
	if (perf->has_begun)
		return OF_OK;
	perf->has_begun = true;
	perf->has_chains = has_chains;
	struct run_header header = {.content = has_chains ? RUN_HAS_STACKS : RUN_HAS_COSTS,
				    .time_unit = perf->has_times ? UNIT_NANOSECONDS : UNIT_NONE,
				    .cost_unit = UNIT_SAMPLES};
	return reading_begin_run(perf->reading, header, err);
}

/*
 * Inlined code lies in the frame that follows at the same address. But perf also calls a function
 * inlined if its symbol differs from its name in the source, and then no such frame follows.
 */
static void drop_inlined_at(struct perf *perf, uint64_t address)
{
	if (perf->inlined.count && address == perf->last_address &&
	    perf->inlined.items[perf->inlined.count - 1].position == perf->frames.count - 1) {
		perf->inlined.count--;
		perf->frames.count--;
	}
}

static enum of_status keep_inlined(struct perf *perf, struct reported_code code,
				   struct of_error *err)
{
	if (!code.name)
		return OF_OK;
	struct inlined_frame frame = {perf->frames.count, perf->inlined_names.count, code};
	TRY(text_append(&perf->inlined_names, code.name, strlen(code.name) + 1, err));
	TRY(ARRAY_PUSH(perf->inlined, frame, err));
	return ARRAY_PUSH(perf->frames, NO_INDEX, err);
}

/* This waits for the end of the sample, whose other frames show which files there are. */
static enum of_status find_inlined(struct perf *perf, struct of_error *err)
{
	struct symbolizer *symbolizer = perf->reading->symbolizer;
	ARRAY_EACH (frame, perf->inlined) {
		struct reported_code *code = &frame->code;
		uint32_t *symbol = &perf->frames.items[frame->position];
		code->name = perf->inlined_names.items + frame->name_at;
		TRY(symbolizer_find_in_any(symbolizer, code, symbol, err));
		if (*symbol != NO_INDEX)
			continue;
		TRY(symbolizer_use_object(symbolizer, UNNAMED_OBJECT, NULL, &code->object, err));
		TRY(symbolizer_find(symbolizer, code, symbol, err));
	}
	perf->inlined.count = perf->inlined_names.count = 0;
	return OF_OK;
}

static bool is_in_kernel(uint64_t address)
{
	return address >> 63;
}

static enum of_status add_frame(struct perf *perf, const struct perf_frame *frame, bool in_chain,
				struct of_error *err)
{
	TRY(begin_run(perf, in_chain, err));
	drop_inlined_at(perf, frame->address);
	/* Below the kernel's frames is the instruction that was interrupted, as by a page fault. */
	bool was_interrupted = is_in_kernel(perf->last_address) && !is_in_kernel(frame->address);
	perf->last_address = frame->address;
	struct reported_code code = {
		.name = frame->name,
		.place = PLACE_IN_PAGE,
		.address = frame->address,
		.has_offset = frame->has_offset,
		.offset = frame->offset,
		.is_return_address = perf->frames.count > 0 && !was_interrupted,
	};
	if (text_equals(frame->path, "inlined"))
		return keep_inlined(perf, code, err);
	const char *path = frame->path && *frame->path ? frame->path : UNNAMED_OBJECT;
	const struct mapped_file *file = find_file(perf, path);
	TRY(symbolizer_use_object(perf->reading->symbolizer, path, file->build_id, &code.object,
				  err));
	uint32_t symbol;
	if (!frame->name)
		TRY(find_unnamed(perf, &code, file, &symbol, err));
	else if (text_ends_with(frame->name, "@plt"))
		TRY(symbolizer_add_other(perf->reading->symbolizer, code.object, frame->name,
					 CODE_STUB, &symbol, err));
	else
		TRY(symbolizer_find(perf->reading->symbolizer, &code, &symbol, err));
	return ARRAY_PUSH(perf->frames, symbol, err);
}

static enum of_status add_waiting_frame(struct perf *perf, struct of_error *err)
{
	if (!perf->has_waiting_frame)
		return OF_OK;
	perf->has_waiting_frame = false;
	return add_frame(perf, &perf->waiting_frame, perf->waits_in_chain, err);
}

static enum of_status refuse_unreadable_field(const struct perf *perf, const char *text,
					      struct of_error *err)
{
	const char *field = perf_unreadable_field(text);
	if (!field)
		return OF_OK;
	return FAIL_AT_LINE(perf->input, err,
			    "the field %s cannot be told from the function; " HOW_TO_WRITE, field);
}

/* Sets has_waiting_frame if @text is a frame. */
static enum of_status read_frame(struct perf *perf, const char *text, bool in_chain,
				 struct of_error *err)
{
	TRY(add_waiting_frame(perf, err));
	perf->waiting_text.count = 0;
	TRY(text_append_string(&perf->waiting_text, text, err));
	perf->waits_in_chain = in_chain;
	perf->has_waiting_frame = perf_parse_frame(perf->waiting_text.items, &perf->waiting_frame);
	if (perf->has_waiting_frame && perf_frame_has_other_fields(&perf->waiting_frame))
		return FAIL_AT_LINE(
			perf->input, err,
			"a field, such as addr, cannot be told from the function; " HOW_TO_WRITE);
	return OF_OK;
}

static enum of_status read_own_frame(struct perf *perf, const struct perf_heading *heading,
				     struct of_error *err)
{
	TRY(refuse_unreadable_field(perf, heading->rest, err));
	const char *text = perf_find_own_frame(heading);
	if (!text)
		return OF_OK;
	TRY(read_frame(perf, text, false, err));
	/* It is text of any width, so a weight after it can look like an address. */
	const char *data_source = strstr(heading->rest, " |OP ");
	const struct perf_frame *frame = &perf->waiting_frame;
	if (data_source && perf->has_tabs && !frame->name && !frame->path)
		perf->has_waiting_frame = false;
	else if (data_source && !frame->name && !frame->path)
		return FAIL_AT_LINE(
			perf->input, err,
			"the field data_src cannot be told from the address; " HOW_TO_WRITE);
	return OF_OK;
}

/* perf prints no frame at all for a sample whose stack it could not unwind. */
static enum of_status add_unknown_frame(struct perf *perf, struct of_error *err)
{
	if (!perf->has_begun) {
		perf->early_empty_samples++;
		return OF_OK;
	}
	uint32_t object, symbol;
	TRY(symbolizer_use_object(perf->reading->symbolizer, "[unknown]", NULL, &object, err));
	TRY(symbolizer_add_other(perf->reading->symbolizer, object, "[unknown]", CODE_UNKNOWN,
				 &symbol, err));
	return ARRAY_PUSH(perf->frames, symbol, err);
}

static enum of_status end_sample(struct perf *perf, struct of_error *err)
{
	TRY(add_waiting_frame(perf, err));
	TRY(find_inlined(perf, err));
	if (perf->in_sample && perf->sample.amount && !perf->frames.count)
		TRY(add_unknown_frame(perf, err));
	uint32_t *frames = perf->frames.items;
	size_t depth = perf->frames.count;
	perf->frames.count = 0;
	perf->in_sample = false;
	if (!depth)
		return OF_OK;
	struct event event = perf->sample;
	event.kind = perf->has_chains ? EVENT_STACK : EVENT_COST;
	event.symbol = frames[0];
	for (size_t i = 0; i < depth / 2; i++) {
		uint32_t inner = frames[i];
		frames[i] = frames[depth - 1 - i];
		frames[depth - 1 - i] = inner;
	}
	event.frames = frames;
	event.depth = depth;
	return sink_accept(perf->reading->sink, &event, err);
}

static enum of_status read_heading(struct perf *perf, const struct perf_heading *heading,
				   struct of_error *err)
{
	TRY(end_sample(perf, err));
	if (!perf->has_headings)
		perf->has_times = heading->has_time;
	perf->has_headings = true;
	if (text_equals(heading->event, "metric"))
		return OF_OK;
	if (text_after(skip_blanks(heading->rest), "PERF_RECORD_")) {
		struct perf_mapping mapping;
		return perf_parse_mapping(text_trim(heading->rest), &mapping)
			       ? add_mapping(perf, &mapping, err)
			       : OF_OK;
	}
	if (!perf->counted_event)
		TRY(arena_string(&perf->arena, heading->event, &perf->counted_event, err));
	/* Samples of different events cannot be added up, but each shows that its code ran. */
	bool is_counted = text_equals(heading->event, perf->counted_event);
	perf->other_samples += !is_counted;
	perf->sample = (struct event){.process = heading->process,
				      .thread = heading->thread,
				      .time = heading->time,
				      .amount = is_counted};
	perf->in_sample = true;
	return read_own_frame(perf, heading, err);
}

static bool has_chain_frame(const char *text)
{
	while ((text = strchr(text, '\n')))
		if (perf_is_chain_frame(++text))
			return true;
	return false;
}

static enum of_status read_chain_frame(struct perf *perf, const char *line, struct of_error *err)
{
	TRY(refuse_unreadable_field(perf, line, err));
	/* What the sample's own line seemed to have was another field. */
	if (perf_is_chain_frame(line) && !perf->waits_in_chain)
		perf->has_waiting_frame = false;
	perf->has_tabs |= perf_is_chain_frame(line);
	return read_frame(perf, skip_blanks(line), true, err);
}

static bool may_be_retyped_frame(const struct perf *perf, const char *line)
{
	uint64_t address;
	const char *at = skip_blanks(line);
	bool has_own_frame = perf->has_waiting_frame && !perf->waits_in_chain;
	return !perf->has_tabs && !has_own_frame && scan_hex(&at, &address) &&
	       (!*at || is_blank(*at));
}

static enum of_status read_line(struct perf *perf, char *line, struct of_error *err)
{
	perf_cut_line_end(line);
	if (perf_says_nothing(line))
		return OF_OK;
	struct perf_heading heading;
	if (!perf_is_chain_frame(line) && perf_parse_heading(line, perf->has_times, &heading))
		return read_heading(perf, &heading, err);
	if (!perf->has_headings)
		return FAIL_AT_LINE(
			perf->input, err,
			"expected a sample with the field time or event; " HOW_TO_WRITE);
	if (perf->input->line_was_cut && !text_ends_with(line, ")")) {
		reading_warn_of_cut_line(perf->reading, perf->input);
		return OF_OK;
	}
	if (perf->in_sample && (perf_is_chain_frame(line) || may_be_retyped_frame(perf, line))) {
		TRY(read_chain_frame(perf, line, err));
		if (perf->has_waiting_frame)
			return OF_OK;
	}
	if (perf->has_waiting_frame && text_ends_with(line, " (inlined)"))
		perf->waiting_frame.path = "inlined";
	/* What remains of the indented lines are source positions, and fields that follow a chain.
	 */
	if (!is_blank(*line) && !text_after(line, "PERF_RECORD_"))
		return FAIL_AT_LINE(perf->input, err,
				    "expected a sample or a frame; " HOW_TO_WRITE);
	return OF_OK;
}

static enum of_status read_perf(struct trace_reading *reading, struct of_error *err)
{
	SCOPED(perf) struct perf perf = {.reading = reading, .input = reading->input};
	const char *head;
	size_t length;
	TRY(input_peek(perf.input, &head, &length, err));
	perf.has_tabs = has_chain_frame(head);
	TRY_EACH_LINE (line, input_line, perf.input, err)
		TRY(read_line(&perf, line, err));
	TRY(end_sample(&perf, err));
	if (!perf.has_begun)
		return FAIL(
			err, OF_E_INPUT,
			"%s: no sample has an address; record for longer, and give `perf script` "
			"the fields ip,sym,symoff,dso",
			perf.input->name);
	perf.sample = (struct event){.time = perf.sample.time, .amount = perf.early_empty_samples};
	perf.in_sample = true;
	TRY(end_sample(&perf, err));
	if (perf.other_samples)
		warnings_add(reading->warnings,
			     "%s: only samples of %s are counted, and not the %" PRIu64
			     " of other events",
			     perf.input->name, perf.counted_event, perf.other_samples);
	return OF_OK;
}

const struct trace_reader perf_reader = {
	.name = "perf",
	.summary = "the output of `perf script`",
	.recognizes = perf_recognize,
	.read = read_perf,
};
