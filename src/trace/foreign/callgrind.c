/* The output of valgrind's callgrind, and of the other tools that write its format. */
#include <stdlib.h>

#include "names/symbol.h"
#include "trace/foreign/call_totals.h"
#include "trace/foreign/callgrind_parts.h"
#include "trace/scan.h"
#include "trace/symbolizer.h"

#define BELOW_MAIN "(below main)"

enum name_space {
	OBJECTS,
	FILES,
	FUNCTIONS,
	NAME_SPACES
};

/* A function as the lines so far have set it. */
struct callgrind_place {
	const char *names[NAME_SPACES];
	uint64_t function_id;
};

struct callgrind {
	struct trace_reading *reading;
	struct input *input;
	struct call_totals totals;
	struct run_header header;
	bool has_begun, is_from_valgrind, has_ended, has_libraries;

	struct id_table name_ids; /* by name space and the file's id, or else by text */
	text_array names;
	struct arena arena;

	size_t position_columns;
	bool has_addresses;
	uint64_t address; /* of the last cost line, which relative positions count from */

	struct callgrind_place current, target;
	const char *inlined_file;
	uint32_t symbol; /* of `current`, or NO_INDEX until it is needed */
	uint32_t callee; /* between a `calls=` line and its cost line; otherwise NO_INDEX */
	uint64_t calls;
};

static void callgrind_deinit(struct callgrind *reader)
{
	call_totals_deinit(&reader->totals);
	id_table_deinit(&reader->name_ids);
	free(reader->names.items);
	arena_deinit(&reader->arena);
}

static enum of_status damaged(const struct callgrind *reader, const char *problem,
			      struct of_error *err)
{
	return FAIL_AT_LINE(reader->input, err, "%s; copy the profile or run callgrind again",
			    reader->input->line_was_cut ? "the profile is cut short" : problem);
}

/* `depth'2` is a recursive entry, `f'caller` a context, and `f@@V2` a symbol version. */
static size_t function_name_length(const char *name)
{
	size_t length = strcspn(name, "'@");
	return length ? length : strlen(name);
}

/* `(7) name` defines an id, `(7)` uses one, and `name` does neither. */
static enum of_status read_name(struct callgrind *reader, const char *text, enum name_space space,
				struct callgrind_place *place, struct of_error *err)
{
	uint64_t key[] = {space, 0};
	const char *name = text;
	bool has_id =
		scan_text(&name, "(") && scan_decimal(&name, &key[1]) && scan_text(&name, ")");
	name = has_id ? skip_blanks(name) : text;
	size_t length = space == FUNCTIONS ? function_name_length(name) : strlen(name);
	uint32_t index;
	TRY(has_id ? id_table_add(&reader->name_ids, key, sizeof key, &index, err)
		   : id_table_add(&reader->name_ids, name, length, &index, err));
	TRY(ARRAY_EXTEND(reader->names, (size_t)index + 1, err));
	const char **known = &reader->names.items[index];
	if (!*known && has_id && !length)
		return damaged(reader, "this id has not been given a name", err);
	if (!*known || (has_id && length))
		TRY(arena_copy(&reader->arena, name, length, known, err));
	place->names[space] = *known;
	if (space == FUNCTIONS)
		place->function_id = has_id ? key[1] : UINT64_MAX;
	return OF_OK;
}

/* callgrind numbers functions as it first meets them, which is the only trace of their order. */
static enum of_status begin_run(struct callgrind *reader, struct of_error *err)
{
	if (reader->is_from_valgrind && reader->current.function_id != UINT64_MAX)
		reader->header.content |= RUN_HAS_ORDER;
	reader->has_begun = true;
	return reading_begin_run(reader->reading, reader->header, err);
}

/* Code without a symbol is named after its link address, and start-up code `(below main)`. */
static enum of_status find_unnamed(struct callgrind *reader, const struct reported_code *code,
				   uint32_t *symbol, struct of_error *err)
{
	const char *digits = code->name;
	uint64_t address = code->place == PLACE_UNKNOWN ? NO_ADDRESS : code->address;
	scan_number(&digits, &address);
	TRY(symbolizer_find_address(reader->reading->symbolizer, code->object, address, symbol,
				    err));
	if (*symbol != NO_INDEX)
		return OF_OK;
	return symbolizer_add_other(reader->reading->symbolizer, code->object, code->name,
				    CODE_UNKNOWN, symbol, err);
}

static enum of_status find_symbol(struct callgrind *reader, const struct callgrind_place *place,
				  uint64_t address, uint32_t *symbol, struct of_error *err)
{
	struct reported_code code = {
		.name = place->names[FUNCTIONS],
		.file = place->names[FILES],
		.place = reader->has_addresses ? PLACE_LINK_ADDRESS : PLACE_UNKNOWN,
		.address = address,
	};
	if (!code.name || !*code.name)
		return damaged(reader, "no function has been named for this line", err);
	if (!reader->has_begun)
		TRY(begin_run(reader, err));
	const char *object = place->names[OBJECTS];
	TRY(symbolizer_use_object(reader->reading->symbolizer,
				  object && *object ? object : UNNAMED_OBJECT, NULL, &code.object,
				  err));
	/* In a program whose C library is a file of its own, only `_start` is below main(). */
	if (text_equals(code.name, BELOW_MAIN) && reader->has_libraries && object &&
	    !module_flags_of_path(object))
		code.name = "_start";
	if (text_after(code.name, "0x") || text_equals(code.name, BELOW_MAIN) ||
	    text_equals(code.name, "???"))
		TRY(find_unnamed(reader, &code, symbol, err));
	else
		TRY(symbolizer_find(reader->reading->symbolizer, &code, symbol, err));
	return call_totals_note(&reader->totals, *symbol, place->function_id, err);
}

/* Moves past the position columns, and applies the first to *@address. */
static bool scan_positions(const struct callgrind *reader, const char **at, uint64_t *address)
{
	for (size_t column = 0; column < reader->position_columns; column++) {
		uint64_t number = 0;
		char sign = **at;
		*at += sign == '+' || sign == '-' || sign == '*';
		if ((sign != '*' && !scan_number(at, &number)) || (**at && !scan_blanks(at)))
			return false;
		if (column == 0)
			*address = is_digit(sign) ? number
				   : sign == '-'  ? *address - number
						  : *address + number;
	}
	return true;
}

/* Without debug information, callgrind gives two statics of one name a single block. */
static bool left_function(const struct callgrind *reader)
{
	const struct function *function =
		&reader->reading->catalog->symbols.items[reader->symbol].function;
	return function->size && reader->address - function->address >= function->size;
}

static enum of_status read_cost(struct callgrind *reader, const char *at, struct of_error *err)
{
	uint64_t cost = 0;
	if (!scan_positions(reader, &at, &reader->address) ||
	    (*at && !scan_text(&at, ".") && !scan_number(&at, &cost)) || (*at && !is_blank(*at)))
		return damaged(reader, "expected positions and counts", err);
	if (reader->symbol == NO_INDEX || (reader->has_addresses && left_function(reader)))
		TRY(find_symbol(reader, &reader->current, reader->address, &reader->symbol, err));
	reader->has_ended = false;
	if (reader->callee == NO_INDEX) {
		call_totals_add_cost(&reader->totals, reader->symbol, cost);
		return OF_OK;
	}
	/* This line is the call site, and its cost is the callee's. */
	uint32_t callee = reader->callee;
	reader->callee = NO_INDEX;
	if (!reader->calls)
		return OF_OK;
	return call_totals_add_calls(&reader->totals, reader->symbol, callee, reader->calls, err);
}

static enum of_status read_calls(struct callgrind *reader, const char *at, struct of_error *err)
{
	uint64_t address = reader->address;
	if (!scan_number(&at, &reader->calls) ||
	    (scan_blanks(&at) && !scan_positions(reader, &at, &address)))
		return damaged(reader, "expected a count of calls and a position", err);
	struct callgrind_place target = reader->target;
	if (!target.names[OBJECTS])
		target.names[OBJECTS] = reader->current.names[OBJECTS];
	if (!target.names[FILES])
		target.names[FILES] = reader->inlined_file;
	reader->target.names[OBJECTS] = reader->target.names[FILES] = NULL;
	TRY(find_symbol(reader, &target, address, &reader->callee, err));
	/* callgrind takes the jump into a function's cold part for a call. */
	const char *name = target.names[FUNCTIONS];
	if (name_parent_length(name) || name_demangled_parent_length(name))
		reader->calls = 0;
	return OF_OK;
}

static enum of_status read_setting(struct callgrind *reader, const char *key, const char *value,
				   struct of_error *err)
{
	static const struct {
		const char *key;
		enum name_space space;
		enum {
			CURRENT,
			TARGET,
			INLINED,
			JUMP
		} role;
	} settings[] = {
		{"fn", FUNCTIONS, CURRENT}, {"cfn", FUNCTIONS, TARGET}, {"jfn", FUNCTIONS, JUMP},
		{"ob", OBJECTS, CURRENT},   {"cob", OBJECTS, TARGET},	{"fl", FILES, CURRENT},
		{"fi", FILES, INLINED},	    {"fe", FILES, INLINED},	{"cfi", FILES, TARGET},
		{"cfl", FILES, TARGET},	    {"jfi", FILES, JUMP},
	};
	if (text_equals(key, "calls"))
		return read_calls(reader, value, err);
	for (size_t i = 0; i < COUNT_OF(settings); i++) {
		if (!text_equals(key, settings[i].key))
			continue;
		struct callgrind_place other = {0};
		struct callgrind_place *place = settings[i].role == CURRENT  ? &reader->current
						: settings[i].role == TARGET ? &reader->target
									     : &other;
		TRY(read_name(reader, value, settings[i].space, place, err));
		if (settings[i].role == CURRENT)
			reader->symbol = NO_INDEX;
		if (settings[i].role == CURRENT || settings[i].role == INLINED)
			reader->inlined_file = place->names[FILES];
	}
	return OF_OK;
}

static size_t count_words(const char *text)
{
	size_t count = 0;
	for (; *text; text = skip_blanks(skip_word(text)))
		count++;
	return count;
}

static void read_header(struct callgrind *reader, const char *key, const char *value)
{
	if (text_equals(key, "creator") && text_after(value, "callgrind-")) {
		reader->is_from_valgrind = true;
		reader->header.content |= RUN_HAS_EDGES;
	} else if (text_equals(key, "positions")) {
		reader->position_columns = count_words(value);
		reader->has_addresses = text_after(value, "instr") != NULL;
	} else if (text_equals(key, "events")) {
		bool counts_instructions = text_after(value, "Ir") || text_after(value, "Instr");
		reader->header.cost_unit = counts_instructions		 ? UNIT_INSTRUCTIONS
					   : text_after(value, "Cycles") ? UNIT_CYCLES
									 : UNIT_WEIGHT;
	} else if (text_equals(key, "totals")) {
		reader->has_ended = true;
	}
}

static enum of_status read_line(struct callgrind *reader, char *line, struct of_error *err)
{
	if (is_digit(*line) || strchr("+-*", *line))
		return read_cost(reader, line, err);
	size_t length = strspn(line, "abcdefghijklmnopqrstuvwxyz");
	char separator = line[length];
	if (!length || (separator != '=' && separator != ':'))
		return damaged(reader, "this is not a line of the callgrind format", err);
	line[length] = '\0';
	const char *value = skip_blanks(line + length + 1);
	if (separator == '=')
		return read_setting(reader, line, value, err);
	read_header(reader, line, value);
	return OF_OK;
}

static enum of_status read_dump(struct callgrind *reader, size_t file, struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(reading_open(reader->reading, file, &input, err));
	reader->input = input;
	reader->has_ended = false;
	reader->current = reader->target = (struct callgrind_place){0};
	reader->symbol = reader->callee = NO_INDEX;
	const char *head;
	size_t length;
	TRY(input_peek(input, &head, &length, err));
	reader->has_libraries |= strstr(head, ".so") != NULL;
	if (strstr(head, "calls="))
		reader->header.content |= RUN_HAS_EDGES;
	TRY_EACH_LINE (line, input_content_line, input, err)
		TRY(read_line(reader, line, err));
	if (reader->is_from_valgrind && !reader->has_ended)
		return damaged(reader, "the profile is cut short: it has no `totals:` line", err);
	return OF_OK;
}

/* The dumps of one process share their ids, so they can be added up in any order. */
static enum of_status read_callgrind(struct trace_reading *reading, struct of_error *err)
{
	bool is_whole;
	TRY(callgrind_parts_are_whole(reading, &is_whole, err));
	SCOPED(callgrind)
	struct callgrind reader = {
		.reading = reading,
		.header = {.content = RUN_HAS_COSTS | (is_whole ? RUN_IS_COMPLETE : 0),
			   .cost_unit = UNIT_WEIGHT},
		.position_columns = 1,
	};
	for (size_t file = 0; file < reading->file_count; file++)
		TRY(read_dump(&reader, file, err));
	if (!reader.has_begun)
		TRY(begin_run(&reader, err));
	return call_totals_send(&reader.totals, reading->sink, err);
}

static bool recognizes(const struct trace_head *head)
{
	if (text_after(head->text, "# callgrind format"))
		return true;
	struct head_lines lines;
	head_lines_init(&lines, head);
	for (const char *line; (line = head_lines_next(&lines)) && strchr(line, ':');)
		if (text_after(line, "events:"))
			return lines.next && strstr(lines.next, "fn=");
	return false;
}

const struct trace_reader callgrind_reader = {
	.name = "callgrind",
	.summary = "the output of valgrind's callgrind or cachegrind",
	.recognizes = recognizes,
	.run_of_part = callgrind_run_of_part,
	.read = read_callgrind,
};
