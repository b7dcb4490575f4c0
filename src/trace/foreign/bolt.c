/*
 * BOLT's profile, `.fdata`. A place is `KIND NAME OFFSET`, and a line is one of
 *   PLACE PLACE MISPREDICTIONS COUNT    a branch
 *   PLACE COUNT                         samples, after a first line `no_lbr`
 */
#include <stdlib.h>

#include "trace/foreign/call_totals.h"
#include "trace/scan.h"
#include "trace/symbolizer.h"

enum {
	KIND_NO_SYMBOL = 0,
	KIND_FIRST_OF_MEMORY = 3, /* such a line is an access to memory */
	KIND_LAST = 5,
};

struct bolt_place {
	uint64_t kind, offset;
	char *name;
};

struct bolt_line {
	struct bolt_place from, to;
	uint64_t count;
};

/* A backslash protects a space or another backslash. */
static bool scan_place(char **cursor, struct bolt_place *place)
{
	const char *at = *cursor;
	if (!scan_decimal(&at, &place->kind) || place->kind > KIND_LAST || !scan_blanks(&at))
		return false;
	char *end = place->name = *cursor + (at - *cursor);
	for (; *at && !is_blank(*at); at++) {
		at += *at == '\\' && at[1];
		*end++ = *at;
	}
	if (!scan_blanks(&at) || !scan_hex(&at, &place->offset) || !scan_blanks(&at))
		return false;
	*end = '\0';
	*cursor += at - *cursor;
	return true;
}

static bool parse_line(char *text, bool has_branches, struct bolt_line *line)
{
	*line = (struct bolt_line){0};
	if (!scan_place(&text, &line->from))
		return false;
	bool is_memory = line->from.kind >= KIND_FIRST_OF_MEMORY;
	if ((has_branches || is_memory) && !scan_place(&text, &line->to))
		return false;
	const char *at = text;
	uint64_t mispredictions;
	if (has_branches && !is_memory &&
	    (!scan_decimal(&at, &mispredictions) || !scan_blanks(&at)))
		return false;
	return parse_decimal(at, &line->count);
}

/* A local symbol is `NAME/N` or `NAME/FILE/N`. Go's names have slashes of their own. */
static void cut_local_suffix(const struct binary *binary, char *name, const char **file)
{
	char *slash = strrchr(name, '/');
	uint64_t number;
	if (!slash || !parse_decimal(slash + 1, &number))
		return;
	*slash = '\0';
	slash = strchr(name, '/');
	if (slash && !memchr(name, '.', slash - name) &&
	    !(binary && binary_find_name(binary, name))) {
		*slash = '\0';
		*file = slash + 1;
	}
}

/* *@symbol is NO_INDEX for a place that is in no symbol. */
static enum of_status find_place(struct trace_reading *reading, struct call_totals *totals,
				 const struct bolt_place *place, uint32_t *symbol,
				 struct of_error *err)
{
	*symbol = NO_INDEX;
	if (place->kind == KIND_NO_SYMBOL)
		return OF_OK;
	struct reported_code code = {.name = place->name};
	cut_local_suffix(reading->binary, place->name, &code.file);
	struct symbolizer *symbolizer = reading->symbolizer;
	TRY(symbolizer_use_object(symbolizer, UNNAMED_OBJECT, NULL, &code.object, err));
	if (text_ends_with(code.name, "@PLT"))
		TRY(symbolizer_add_other(symbolizer, code.object, code.name, CODE_STUB, symbol,
					 err));
	else if (!*code.name || text_after(code.name, "__BOLT_"))
		TRY(symbolizer_add_other(symbolizer, code.object, "[unknown]", CODE_UNKNOWN, symbol,
					 err));
	else
		TRY(symbolizer_find(symbolizer, &code, symbol, err));
	return call_totals_note(totals, *symbol, 0, err);
}

/* A branch to the start of another function is a call; a return goes to the middle of one. */
static enum of_status add_line(struct trace_reading *reading, struct call_totals *totals,
			       const struct bolt_line *line, struct of_error *err)
{
	if (!line->count || line->from.kind >= KIND_FIRST_OF_MEMORY)
		return OF_OK;
	uint32_t from, to;
	TRY(find_place(reading, totals, &line->from, &from, err));
	TRY(find_place(reading, totals, &line->to, &to, err));
	if (from == NO_INDEX)
		return OF_OK;
	call_totals_add_cost(totals, from, line->count);
	if (to == NO_INDEX || to == from || line->to.offset != 0)
		return OF_OK;
	return call_totals_add_calls(totals, from, to, line->count, err);
}

static bool is_flag(const char *line, bool *has_branches)
{
	*has_branches &= !text_after(line, "no_lbr");
	return text_after(line, "no_lbr") || text_equals(line, "boltedcollection");
}

static enum of_status read_bolt(struct trace_reading *reading, struct of_error *err)
{
	char *text;
	bool has_branches = true;
	do
		TRY(input_content_line(reading->input, &text, err));
	while (text && is_flag(text, &has_branches));
	struct run_header header = {.content = RUN_HAS_COSTS | (has_branches ? RUN_HAS_EDGES : 0),
				    .cost_unit = has_branches ? UNIT_WEIGHT : UNIT_SAMPLES};
	TRY(reading_begin_run(reading, header, err));
	SCOPED(call_totals) struct call_totals totals = {0};
	while (text) {
		struct bolt_line line;
		if (!parse_line(text, has_branches, &line))
			return FAIL_AT_LINE(reading->input, err,
					    "expected %s; write the profile again with BOLT",
					    has_branches
						    ? "a branch, such as `1 main 1c 1 parse 0 0 3`"
						    : "samples, such as `1 main 1c 3`");
		TRY(add_line(reading, &totals, &line, err));
		TRY(input_content_line(reading->input, &text, err));
	}
	return call_totals_send(&totals, reading->sink, err);
}

static bool recognizes(const struct trace_head *head)
{
	struct head_lines lines;
	head_lines_init(&lines, head);
	char *text;
	bool has_branches = true;
	while ((text = head_lines_next(&lines)) && is_flag(text, &has_branches))
		continue;
	struct bolt_line line;
	return text ? parse_line(text, has_branches, &line) : !has_branches;
}

const struct trace_reader bolt_reader = {
	.name = "bolt",
	.summary = "BOLT's profile, .fdata",
	.recognizes = recognizes,
	.read = read_bolt,
};
