#include "base/json_reader.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
	LOOK_AHEAD = 64, /* more than any escape, word or sensible number */
};

void json_reader_deinit(struct json_reader *reader)
{
	free(reader->key.items);
	free(reader->text.items);
}

static enum of_status move_window(struct json_reader *reader, struct of_error *err)
{
	size_t length;
	input_skip(reader->input, reader->at - reader->window);
	TRY(input_peek(reader->input, &reader->window, &length, err));
	reader->at = reader->window;
	reader->end = reader->window + length;
	return OF_OK;
}

static inline enum of_status look_ahead(struct json_reader *reader, struct of_error *err)
{
	return reader->end - reader->at >= LOOK_AHEAD ? OF_OK : move_window(reader, err);
}

static enum of_status refuse(struct json_reader *reader, const char *expected, struct of_error *err)
{
	/* What is left, if anything, may be the start of a word, a number or an escape. */
	const char *rest = reader->at + strcspn(reader->at, ",:\"[]{}");
	reader->is_cut_short = reader->depth && reader->input->at_end && rest == reader->end;
	return FAIL_AT_LINE(reader->input, err, "%s%s (expected %s); %s", reader->damage,
			    reader->is_cut_short ? ": it is cut short" : "", expected,
			    reader->advice);
}

static enum of_status begin(struct json_reader *reader, struct of_error *err)
{
	size_t length;
	TRY(input_peek(reader->input, &reader->window, &length, err));
	if (memchr(reader->window, '\0', length))
		return FAIL(err, OF_E_INPUT,
			    "%s: binary data or UTF-16; give the JSON saved as UTF-8",
			    reader->input->name);
	reader->at = skip_byte_order_mark(reader->window);
	reader->end = reader->window + length;
	reader->input->line_number = 1;
	return OF_OK;
}

static inline enum of_status skip_space(struct json_reader *reader, struct of_error *err)
{
	for (;; reader->at++) {
		TRY(look_ahead(reader, err));
		if (*reader->at == '\n')
			reader->input->line_number++;
		else if (*reader->at != ' ' && *reader->at != '\t' && *reader->at != '\r')
			return OF_OK;
	}
}

/* Moves past @mark and the space after it. */
static enum of_status expect(struct json_reader *reader, const char *mark, struct of_error *err)
{
	if (*reader->at != *mark)
		return refuse(reader, mark, err);
	reader->at++;
	return skip_space(reader, err);
}

/* The number in `\uXXXX`, or 0, which leaves it unread. */
static uint32_t take_code_unit(struct json_reader *reader)
{
	const char *digits = text_after(reader->at, "\\u");
	uint32_t unit = 0;
	for (size_t i = 0; digits && i < 4; i++) {
		int digit = (unsigned char)digits[i];
		if (!isxdigit(digit))
			return 0;
		unit = unit << 4 | (isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10);
	}
	reader->at += unit ? strlen("\\uXXXX") : 0;
	return unit;
}

static enum of_status append_utf8(text_buffer *text, uint32_t code, struct of_error *err)
{
	static const uint8_t first_bits[] = {0, 0, 0xc0, 0xe0, 0xf0};
	size_t length = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	uint8_t bytes[4];
	for (size_t i = length - 1; i > 0; i--, code >>= 6)
		bytes[i] = 0x80 | (code & 0x3f);
	bytes[0] = first_bits[length] | code;
	return text_append(text, bytes, length, err);
}

static enum of_status read_escape(struct json_reader *reader, text_buffer *text,
				  struct of_error *err)
{
	static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
	const char *letter = reader->at[1] ? strchr(letters, reader->at[1]) : NULL;
	if (letter) {
		reader->at += 2;
		return text_append(text, &meanings[letter - letters], 1, err);
	}
	const char *after_nul = reader->is_lax ? text_after(reader->at, "\\u0000") : NULL;
	if (after_nul) {
		reader->at = after_nul;
		return append_utf8(text, 0, err);
	}
	uint32_t code = take_code_unit(reader);
	if (code >> 10 == 0xd800 >> 10) {
		uint32_t low = take_code_unit(reader);
		code = low >> 10 == 0xdc00 >> 10 ? 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff))
						 : 0;
	}
	return code ? append_utf8(text, code, err) : refuse(reader, "a valid escape", err);
}

static enum of_status read_text(struct json_reader *reader, text_buffer *text, struct of_error *err)
{
	if (*reader->at != '"')
		return refuse(reader, "a key", err);
	reader->at++;
	for (text->count = 0; text->count <= INPUT_LINE_LIMIT;) {
		size_t length = strcspn(reader->at, "\"\\\n");
		TRY(text_append(text, reader->at, length, err));
		reader->at += length;
		TRY(look_ahead(reader, err));
		if (*reader->at == '"') {
			reader->at++;
			return OF_OK;
		}
		if (*reader->at == '\\')
			TRY(read_escape(reader, text, err));
		else if (*reader->at == '\0' || *reader->at == '\n')
			return refuse(reader, "\"", err);
	}
	return FAIL(err, OF_E_LIMIT,
		    "%s:%" PRIu64 ": a string is longer than the limit of %zu MiB; check that this "
		    "is the right file",
		    reader->input->name, reader->input->line_number, INPUT_LINE_LIMIT >> 20);
}

static enum of_status read_number(struct json_reader *reader, struct of_error *err)
{
	const char *end = reader->at;
	uint64_t whole;
	reader->token = TOKEN_NUMBER;
	if (scan_decimal(&end, &whole) && *end != '.' && *end != 'e' && *end != 'E') {
		reader->number = (double)whole;
		reader->at = end;
		return OF_OK;
	}
	if (!isdigit((unsigned char)reader->at[*reader->at == '-']))
		return refuse(reader, "a value", err);
	char *rest;
	reader->number = strtod(reader->at, &rest);
	reader->at = rest;
	return OF_OK;
}

static enum of_status read_word(struct json_reader *reader, const char *word, enum json_token token,
				struct of_error *err)
{
	const char *rest = text_after(reader->at, word);
	if (!rest)
		return refuse(reader, "a value", err);
	reader->at = rest;
	reader->token = token;
	return OF_OK;
}

static enum of_status open_container(struct json_reader *reader, struct of_error *err)
{
	if (reader->depth == JSON_DEPTH_LIMIT)
		return FAIL_AT_LINE(reader->input, err, "nested past the limit of %d levels; %s",
				    JSON_DEPTH_LIMIT, reader->advice);
	reader->token = *reader->at++ == '{' ? TOKEN_OBJECT : TOKEN_ARRAY;
	reader->is_object[++reader->depth] = reader->token == TOKEN_OBJECT;
	reader->needs_comma = false;
	return OF_OK;
}

static enum of_status read_value(struct json_reader *reader, struct of_error *err)
{
	reader->needs_comma = true;
	switch (*reader->at) {
	case '{':
	case '[':
		return open_container(reader, err);
	case '"':
		reader->token = TOKEN_TEXT;
		return read_text(reader, &reader->text, err);
	case 't':
		return read_word(reader, "true", TOKEN_TRUE, err);
	case 'f':
		return read_word(reader, "false", TOKEN_FALSE, err);
	case 'n':
		return read_word(reader, "null", TOKEN_NULL, err);
	default:
		return read_number(reader, err);
	}
}

static enum of_status read_token(struct json_reader *reader, struct of_error *err)
{
	bool in_object = reader->is_object[reader->depth];
	char closing = in_object ? '}' : ']';
	bool has_comma = reader->needs_comma && *reader->at != closing;
	if (has_comma)
		TRY(expect(reader, ",", err));
	if (reader->depth && *reader->at == closing && (!has_comma || reader->is_lax)) {
		reader->at++;
		reader->depth--;
		reader->needs_comma = true;
		reader->token = TOKEN_END;
		return OF_OK;
	}
	if (in_object) {
		TRY(read_text(reader, &reader->key, err));
		TRY(skip_space(reader, err));
		TRY(expect(reader, ":", err));
	}
	return read_value(reader, err);
}

enum of_status json_read(struct json_reader *reader, struct of_error *err)
{
	if (!reader->window)
		TRY(begin(reader, err));
	TRY(skip_space(reader, err));
	TRY(read_token(reader, err));
	if (reader->depth)
		return OF_OK;
	TRY(skip_space(reader, err));
	return reader->at == reader->end ? OF_OK : refuse(reader, "the end of the file", err);
}

enum of_status json_skip(struct json_reader *reader, struct of_error *err)
{
	if (reader->token == TOKEN_OBJECT || reader->token == TOKEN_ARRAY)
		for (unsigned depth = reader->depth; reader->depth >= depth;)
			TRY(json_read(reader, err));
	return OF_OK;
}
