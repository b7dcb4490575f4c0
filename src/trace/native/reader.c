#include <inttypes.h>
#include <stdlib.h>

#include "trace/native/format.h"
#include "trace/scan.h"
#include "trace/symbolizer.h"

struct parser {
	struct trace_reading *reading;
	struct input *input;
	char *cursor;
	bool malformed; /* the take functions set it, so a record is checked once, at its end */

	bool in_trace, in_run, has_details, partial;
	uint64_t version, records, process, thread;
	index_array modules, symbols; /* the catalog's index for each of the file's numbers */
	index_array frames;
	text_array aliases;
};

static void parser_deinit(struct parser *parser)
{
	free(parser->modules.items);
	free(parser->symbols.items);
	free(parser->frames.items);
	free(parser->aliases.items);
}

static bool has_more(struct parser *parser)
{
	while (is_blank(*parser->cursor))
		parser->cursor++;
	return *parser->cursor;
}

static char *take_word(struct parser *parser)
{
	parser->malformed |= !has_more(parser);
	char *word = parser->cursor, *end = word + strcspn(word, " \t");
	parser->cursor = *end ? end + 1 : end;
	*end = '\0';
	return word;
}

static uint64_t take_number(struct parser *parser)
{
	has_more(parser);
	const char *end = parser->cursor;
	uint64_t number = 0;
	parser->malformed |= !scan_decimal(&end, &number) || (*end && !is_blank(*end));
	parser->cursor += end - parser->cursor;
	return number;
}

static uint64_t take_address(struct parser *parser)
{
	const char *word = take_word(parser), *digits = text_after(word, "0x");
	uint64_t address = NO_ADDRESS;
	if (!text_equals(word, "-"))
		parser->malformed |= !digits || !scan_hex(&digits, &address) || *digits;
	return address;
}

static uint64_t take_known_address(struct parser *parser)
{
	uint64_t address = take_address(parser);
	parser->malformed |= address == NO_ADDRESS;
	return address;
}

static uint32_t take_reference(struct parser *parser, const index_array *defined)
{
	uint64_t number = take_number(parser);
	parser->malformed |= number >= defined->count;
	return parser->malformed ? 0 : defined->items[number];
}

/* NULL for "-". */
static const char *take_text(struct parser *parser)
{
	char *text = take_word(parser), *to = strchr(text, '\\');
	if (!to)
		return text[0] == '-' && !text[1] ? NULL : text;
	for (const char *from = to; *from;) {
		if (*from != '\\') {
			*to++ = *from++;
			continue;
		}
		char pair[3] = {0};
		const char *digits = pair;
		uint64_t byte = 0;
		if (from[1] == 'x' && from[2])
			memcpy(pair, from + 2, 2);
		if (!scan_hex(&digits, &byte) || digits != pair + 2 || byte == 0) {
			parser->malformed = true;
			break;
		}
		*to++ = (char)byte;
		from += 4;
	}
	*to = '\0';
	return text;
}

static const char *take_required_text(struct parser *parser)
{
	const char *text = take_text(parser);
	return text ? text : "";
}

static unsigned find_word(struct parser *parser, const char *word, const char *const *words)
{
	for (unsigned i = 0; words[i]; i++)
		if (*words[i] == *word && text_equals(words[i], word))
			return i;
	parser->malformed = true;
	return 0;
}

static unsigned take_flags(struct parser *parser, const char *const *words)
{
	char *list = take_word(parser);
	if (text_equals(list, "-"))
		return 0;
	unsigned flags = 0;
	for (const char *word; (word = strsep(&list, ","));)
		flags |= 1u << find_word(parser, word, words);
	return flags;
}

static enum unit take_unit(struct parser *parser)
{
	const char *word = take_word(parser);
	for (enum unit unit = UNIT_NONE; unit <= UNIT_WEIGHT; unit++)
		if (text_equals(unit_name(unit), word))
			return unit;
	parser->malformed = true;
	return UNIT_NONE;
}

static enum of_status end_of_record(struct parser *parser, struct of_error *err)
{
	if (!parser->malformed && !has_more(parser))
		return OF_OK;
	return FAIL_AT_LINE(parser->input, err, "the trace is %s; copy or record it again",
			    parser->input->line_was_cut ? "cut short" : "damaged here");
}

static enum of_status read_header(struct parser *parser, const char *word, struct of_error *err)
{
	if (!text_equals(word, NATIVE_MAGIC) && !parser->input->line_was_cut)
		return FAIL_AT_LINE(parser->input, err,
				    "expected a line that starts with `" NATIVE_MAGIC
				    "`; copy or record the trace again");
	uint64_t version = take_number(parser);
	if (version > NATIVE_VERSION)
		return FAIL(err, OF_E_INPUT,
			    "%s: the trace has format version %" PRIu64
			    ", and this orderfile reads up to %d; use a newer orderfile",
			    parser->input->name, version, NATIVE_VERSION);
	static const char *const states[] = {NATIVE_COMPLETED, NATIVE_RECORDING, NULL};
	parser->partial = find_word(parser, take_word(parser), states);
	parser->malformed |= version == 0;
	parser->version = version;
	parser->in_trace = true;
	parser->in_run = false;
	parser->records = parser->modules.count = parser->symbols.count = 0;
	return end_of_record(parser, err);
}

static enum of_status read_run(struct parser *parser, struct of_error *err)
{
	struct run_header header = {0};
	header.label = take_text(parser);
	header.content = take_flags(parser, native_content_words);
	header.time_unit = take_unit(parser);
	header.cost_unit = take_unit(parser);
	header.weight = take_number(parser);
	parser->has_details = header.content & RUN_HAS_DETAILS;
	parser->malformed |= parser->has_details && parser->version < NATIVE_DETAILS_VERSION;
	TRY(end_of_record(parser, err));
	if (parser->partial)
		header.content &= ~RUN_IS_COMPLETE;
	parser->in_run = true;
	parser->process = parser->thread = 0;
	return reading_begin_run(parser->reading, header, err);
}

static enum of_status read_module(struct parser *parser, struct of_error *err)
{
	uint64_t number = take_number(parser);
	const char *path = take_required_text(parser);
	const char *build_id = take_text(parser);
	unsigned flags = take_flags(parser, native_module_words);
	parser->malformed |= number != parser->modules.count;
	TRY(end_of_record(parser, err));
	uint32_t module;
	TRY(catalog_add_module(parser->reading->catalog, path, build_id, flags, &module, err));
	return ARRAY_PUSH(parser->modules, module, err);
}

/* What `record --no-symbols` left nameless can be named by the module's own file, or its debug
 * file. */
static enum of_status find_namer(struct parser *parser, uint32_t module, const struct binary **out,
				 struct of_error *err)
{
	struct trace_reading *reading = parser->reading;
	if (!parser->has_details || reading->options->copies_native_names)
		return OF_OK;
	struct binding binding;
	TRY(reading_bind_module(reading, module, &binding, err));
	const struct build *build = binding_trusted(&binding);
	if (!build || !build->has_same_id)
		return OF_OK;
	*out = build->binary;
	return catalog_attach(reading->catalog, module, build->binary, err);
}

static enum of_status read_symbol(struct parser *parser, struct of_error *err)
{
	uint64_t number = take_number(parser);
	uint32_t module = take_reference(parser, &parser->modules);
	struct function function = {0};
	function.kind = find_word(parser, take_word(parser), native_kind_words);
	function.address = take_address(parser);
	function.size = take_number(parser);
	function.cold_part = find_word(parser, take_word(parser), native_cold_part_words);
	function.file = take_text(parser);
	function.name = take_required_text(parser);
	parser->aliases.count = 0;
	TRY(ARRAY_PUSH(parser->aliases, function.name, err));
	while (has_more(parser))
		TRY(ARRAY_PUSH(parser->aliases, take_required_text(parser), err));
	parser->malformed |= number != parser->symbols.count || function.kind == CODE_FRAGMENT;
	TRY(end_of_record(parser, err));

	ARRAY_SORT(parser->aliases, compare_texts);
	function.aliases = parser->aliases.items;
	function.alias_count = parser->aliases.count;
	uint32_t symbol;
	const struct binary *binary = NULL;
	if (function.kind == CODE_UNKNOWN && function.address != NO_ADDRESS)
		TRY(find_namer(parser, module, &binary, err));
	TRY(binary ? catalog_add_address(parser->reading->catalog, module, function.address,
					 &symbol, err)
		   : symbolizer_add_stored(parser->reading->symbolizer, module, &function, &symbol,
					   err));
	return ARRAY_PUSH(parser->symbols, symbol, err);
}

static enum of_status read_end(struct parser *parser, struct of_error *err)
{
	uint64_t records = take_number(parser);
	parser->malformed |= records != parser->records - 1;
	parser->in_trace = false;
	return end_of_record(parser, err);
}

static enum of_status take_execution(struct parser *parser, struct event *event,
				     struct of_error *err)
{
	event->time = take_number(parser);
	if (event->kind == EVENT_STACK) {
		event->amount = take_number(parser);
		parser->frames.count = 0;
		while (!parser->malformed && has_more(parser))
			TRY(ARRAY_PUSH(parser->frames, take_reference(parser, &parser->symbols),
				       err));
		event->frames = parser->frames.items;
		event->depth = parser->frames.count;
		return OF_OK;
	}
	if (event->kind == EVENT_EDGE)
		event->caller = take_reference(parser, &parser->symbols);
	event->symbol = take_reference(parser, &parser->symbols);
	if (event_is_detail(event->kind))
		event->address = take_known_address(parser);
	if (event->kind == EVENT_BLOCK)
		event->size = take_number(parser);
	if (event->kind == EVENT_COST || event->kind == EVENT_BLOCK)
		event->amount = take_number(parser);
	if (event->kind == EVENT_COST || event->kind == EVENT_EDGE)
		event->calls = take_number(parser);
	return OF_OK;
}

static void take_module_event(struct parser *parser, struct event *event)
{
	event->module = take_reference(parser, &parser->modules);
	if (event->kind == EVENT_WATCHED) {
		event->watched = take_flags(parser, native_watched_words);
	} else if (event->kind != EVENT_MODULE) {
		event->address = take_known_address(parser);
		event->size = take_number(parser);
	}
}

static enum of_status read_event(struct parser *parser, enum event_kind kind, struct of_error *err)
{
	struct event event = {.kind = kind, .process = parser->process, .thread = parser->thread};
	if (event_is_about_module(kind))
		take_module_event(parser, &event);
	else if (kind == EVENT_PHASE)
		event.amount = take_number(parser);
	else
		TRY(take_execution(parser, &event, err));
	parser->malformed |= !parser->in_run || (event_is_detail(kind) && !parser->has_details);
	TRY(end_of_record(parser, err));
	return sink_accept(parser->reading->sink, &event, err);
}

static enum of_status read_record(struct parser *parser, struct of_error *err)
{
	const char *word = take_word(parser);
	if (!parser->in_trace)
		return read_header(parser, word, err);
	parser->records++;
	for (enum event_kind kind = EVENT_MODULE; native_event_words[kind]; kind++)
		if (*word == *native_event_words[kind] &&
		    text_equals(word, native_event_words[kind]))
			return read_event(parser, kind, err);
	if (text_equals(word, "symbol"))
		return read_symbol(parser, err);
	if (text_equals(word, "module"))
		return read_module(parser, err);
	if (text_equals(word, native_event_words[EVENT_RUN]))
		return read_run(parser, err);
	if (text_equals(word, "end"))
		return read_end(parser, err);
	parser->malformed = !text_equals(word, "thread");
	parser->process = take_number(parser);
	parser->thread = take_number(parser);
	return end_of_record(parser, err);
}

static enum of_status read_native(struct trace_reading *reading, struct of_error *err)
{
	SCOPED(parser)
	struct parser parser = {.reading = reading, .input = reading->input};
	parser.input->line_limit = NATIVE_LINE_LIMIT;
	for (;;) {
		TRY(input_line(parser.input, &parser.cursor, err));
		if (!parser.cursor || (parser.partial && parser.input->line_was_cut))
			break;
		if (has_more(&parser))
			TRY(read_record(&parser, err));
	}
	if (parser.in_trace && !parser.partial)
		return FAIL(err, OF_E_INPUT,
			    "%s: the trace is cut short after line %" PRIu64
			    "; copy or record it again",
			    parser.input->name, parser.input->line_number);
	if (parser.in_trace)
		warnings_add(
			reading->warnings,
			"%s: a partial trace: the recording did not finish, so later calls are "
			"missing",
			parser.input->name);
	return OF_OK;
}

static bool recognizes(const struct trace_head *head)
{
	/* A trace that was cut inside its first word is still ours to refuse. */
	const char *text = head->text + strspn(head->text, " \t\r\n");
	return text_after(text, NATIVE_MAGIC) || (*text && text_after(NATIVE_MAGIC, text));
}

const struct trace_reader native_reader = {
	.name = "native",
	.summary = "written by `orderfile record` and `orderfile merge`",
	.recognizes = recognizes,
	.read = read_native,
};
