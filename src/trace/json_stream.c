#include "trace/json_stream.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	END_OF_INPUT = -1
};

struct walk {
	struct json_stream *stream;
	json_visitor *visit;
	void *context;
	bool may_lack_end, lost_element;
};

void json_stream_deinit(struct json_stream *stream)
{
	json_decref(stream->value);
	free(stream->text.items);
}

/* Leaves the window empty only at the end of the input. */
static enum of_status fill(struct json_stream *stream, struct of_error *err)
{
	if (stream->at != stream->end)
		return OF_OK;
	if (stream->window)
		input_skip(stream->input, stream->end - stream->window);
	bool is_start = !stream->window;
	size_t length;
	TRY(input_peek(stream->input, &stream->window, &length, err));
	stream->at = is_start ? skip_byte_order_mark(stream->window) : stream->window;
	stream->end = stream->window + length;
	return OF_OK;
}

static bool is_space(char character)
{
	return character == ' ' || character == '\n' || character == '\r' || character == '\t';
}

/* The next character that is not white space, which stays unread. */
static enum of_status look(struct json_stream *stream, int *next, struct of_error *err)
{
	for (;; stream->newlines += *stream->at++ == '\n') {
		TRY(fill(stream, err));
		if (stream->at == stream->end || !is_space(*stream->at))
			break;
	}
	*next = stream->at == stream->end ? END_OF_INPUT : (unsigned char)*stream->at;
	stream->input->line_number = stream->newlines + 1;
	return OF_OK;
}

static enum of_status refuse(struct json_stream *stream, int found, const char *expected,
			     struct of_error *err)
{
	if (found == END_OF_INPUT)
		return FAIL_AT_LINE(stream->input, err,
				    "the JSON is cut short; copy or write the file again");
	return FAIL_AT_LINE(stream->input, err,
			    "the JSON is damaged: expected %s; copy or write the file again",
			    expected);
}

static enum of_status expect(struct json_stream *stream, const char *character,
			     struct of_error *err)
{
	int next;
	TRY(look(stream, &next, err));
	if (next != *character)
		return refuse(stream, next, character, err);
	stream->at++;
	return OF_OK;
}

struct extent {
	size_t depth;
	bool in_string, escaped, ended;
};

/* Moves to the end of the value or of the window. Checking the value is left to jansson. */
static void advance(struct json_stream *stream, struct extent *extent)
{
	for (; stream->at < stream->end && !extent->ended; stream->at++) {
		char character = *stream->at;
		if (extent->in_string) {
			extent->in_string = extent->escaped || character != '"';
			extent->escaped = !extent->escaped && character == '\\';
			extent->ended = !extent->in_string && extent->depth == 0;
		} else if (character == '"') {
			extent->in_string = true;
		} else if (character == '{' || character == '[') {
			extent->depth++;
		} else if (extent->depth == 0 &&
			   (is_space(character) || strchr(",]}", character))) {
			extent->ended = true;
			return;
		} else if (character == '}' || character == ']') {
			extent->ended = --extent->depth == 0;
		}
		stream->newlines += character == '\n';
	}
}

/* Moves past one value. With @keeps, its text is left in the stream. */
static enum of_status pass_value(struct json_stream *stream, bool keeps, bool *is_whole,
				 struct of_error *err)
{
	struct extent extent = {0};
	stream->text.count = 0;
	while (!extent.ended) {
		TRY(fill(stream, err));
		const char *start = stream->at;
		if (start == stream->end)
			break;
		advance(stream, &extent);
		if (keeps)
			TRY(text_append(&stream->text, start, stream->at - start, err));
		if (stream->text.count > JSON_VALUE_LIMIT)
			return FAIL(err, OF_E_LIMIT,
				    "%s:%" PRIu64 ": one JSON element is longer than the limit of "
				    "%zu MiB; check that this is the right file",
				    stream->input->name, stream->input->line_number,
				    JSON_VALUE_LIMIT >> 20);
	}
	*is_whole = extent.ended;
	return OF_OK;
}

static enum of_status parse_value(struct json_stream *stream, struct of_error *err)
{
	json_error_t problem;
	json_decref(stream->value);
	/* As reals, because jansson refuses the 64-bit unsigned ids that tracers write. */
	stream->value =
		json_loadb(stream->text.items, stream->text.count,
			   JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);
	if (stream->value)
		return OF_OK;
	if (!*problem.text || json_error_code(&problem) == json_error_out_of_memory)
		return FAIL_NO_MEMORY(err);
	stream->input->line_number += problem.line > 0 ? problem.line - 1 : 0;
	return FAIL_AT_LINE(stream->input, err,
			    "the JSON is damaged: %s; copy or write the file again", problem.text);
}

/* Moves to the next element or member, or past @closing. A comma may trail. */
static enum of_status step(struct json_stream *stream, bool is_first, int closing, int *next,
			   struct of_error *err)
{
	TRY(look(stream, next, err));
	if (!is_first && *next != closing && *next != END_OF_INPUT) {
		TRY(expect(stream, ",", err));
		TRY(look(stream, next, err));
	}
	if (*next == closing)
		stream->at++;
	return OF_OK;
}

static enum of_status walk_array(struct walk *walk, struct of_error *err)
{
	struct json_stream *stream = walk->stream;
	TRY(expect(stream, "[", err));
	for (bool is_first = true;; is_first = false) {
		int next;
		TRY(step(stream, is_first, ']', &next, err));
		if (next == ']')
			return OF_OK;
		bool is_whole;
		TRY(pass_value(stream, true, &is_whole, err));
		if (!is_whole) {
			walk->lost_element = next != END_OF_INPUT;
			return walk->may_lack_end ? OF_OK : refuse(stream, END_OF_INPUT, "]", err);
		}
		TRY(parse_value(stream, err));
		TRY(walk->visit(walk->context, stream->value, err));
	}
}

static enum of_status walk_object(struct walk *walk, const char *key, struct of_error *err)
{
	struct json_stream *stream = walk->stream;
	TRY(expect(stream, "{", err));
	bool found = false, is_whole;
	for (bool is_first = true;; is_first = false) {
		int next;
		TRY(step(stream, is_first, '}', &next, err));
		if (next == '}')
			break;
		if (next != '"')
			return refuse(stream, next, "a key", err);
		TRY(pass_value(stream, true, &is_whole, err));
		TRY(expect(stream, ":", err));
		TRY(parse_value(stream, err));
		TRY(look(stream, &next, err));
		bool is_wanted = text_equals(json_string_value(stream->value), key);
		TRY(is_wanted ? walk_array(walk, err) : pass_value(stream, false, &is_whole, err));
		found |= is_wanted;
	}
	if (!found)
		return FAIL(err, OF_E_INPUT,
			    "%s: the JSON has no \"%s\"; check that this is the right file",
			    stream->input->name, key);
	return OF_OK;
}

enum of_status json_stream_each(struct json_stream *stream, const char *key, json_visitor *visit,
				void *context, bool *lost_element, struct of_error *err)
{
	int next;
	TRY(look(stream, &next, err));
	struct walk walk = {stream, visit, context, .may_lack_end = next == '['};
	TRY(next == '[' ? walk_array(&walk, err) : walk_object(&walk, key, err));
	*lost_element = walk.lost_element;
	TRY(look(stream, &next, err));
	return next == END_OF_INPUT ? OF_OK : refuse(stream, next, "the end of the file", err);
}
