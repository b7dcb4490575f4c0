#include "base/json_writer.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"

enum {
	LEVELS_WITH_LINES = 2
};

static const bool is_plain_ascii[UINT8_MAX + 1] = {
	[' ' ... '!'] = true, ['#' ... ';'] = true, ['=' ... '['] = true, [']' ... '~'] = true};

/* The first byte of @text that needs an escape, or its end. */
static const char *skip_plain(const char *text)
{
	for (;;) {
		while (is_plain_ascii[(unsigned char)*text])
			text++;
		size_t length = (unsigned char)*text < 0x80 ? 0 : printable_length(text);
		if (!length)
			return text;
		text += length;
	}
}

/* Writes the character at @text as an escape, and returns its length. */
static size_t write_escape(FILE *file, const char *text)
{
	size_t length = utf8_length(text);
	if (*text == '"' || *text == '\\')
		fprintf(file, "\\%c", *text);
	else if (*text == '<') /* common in C++, and fprintf() is slow */
		fputs_unlocked("\\u003c", file);
	else if (length)
		fprintf(file, "\\u%04x", (unsigned char)text[length - 1]);
	else
		fputs("\\ufffd", file);
	return length ? length : 1;
}

static void write_string(FILE *file, const char *text)
{
	putc_unlocked('"', file);
	while (*text) {
		const char *end = skip_plain(text);
		fwrite_unlocked(text, 1, end - text, file);
		text = *end ? end + write_escape(file, end) : end;
	}
	putc_unlocked('"', file);
}

static void start_line(const struct json_writer *json)
{
	fprintf(json->file, "\n%*s", 2 * (int)json->depth, "");
}

static void begin_value(struct json_writer *json, const char *key)
{
	if (json->needs_comma)
		putc_unlocked(',', json->file);
	if (json->depth > 0 && json->depth <= LEVELS_WITH_LINES)
		start_line(json);
	else if (json->needs_comma)
		putc_unlocked(' ', json->file);
	if (key) {
		write_string(json->file, key);
		fputs_unlocked(": ", json->file);
	}
	json->needs_comma = true;
}

static void begin_container(struct json_writer *json, const char *key, char bracket)
{
	begin_value(json, key);
	putc_unlocked(bracket, json->file);
	json->depth++;
	json->needs_comma = false;
}

static void end_container(struct json_writer *json, char bracket)
{
	json->depth--;
	if (json->needs_comma && json->depth < LEVELS_WITH_LINES)
		start_line(json);
	putc_unlocked(bracket, json->file);
	json->needs_comma = true;
	if (json->depth == 0)
		putc_unlocked('\n', json->file);
}

void json_begin_object(struct json_writer *json, const char *key)
{
	begin_container(json, key, '{');
}

void json_end_object(struct json_writer *json)
{
	end_container(json, '}');
}

void json_begin_array(struct json_writer *json, const char *key)
{
	begin_container(json, key, '[');
}

void json_end_array(struct json_writer *json)
{
	end_container(json, ']');
}

void json_put_text(struct json_writer *json, const char *key, const char *text)
{
	begin_value(json, key);
	if (text)
		write_string(json->file, text);
	else
		fputs_unlocked("null", json->file);
}

void json_put_count(struct json_writer *json, const char *key, uint64_t count)
{
	begin_value(json, key);
	fprintf(json->file, "%" PRIu64, count);
}

void json_put_signed(struct json_writer *json, const char *key, int64_t number)
{
	begin_value(json, key);
	fprintf(json->file, "%" PRId64, number);
}

void json_put_number(struct json_writer *json, const char *key, double number)
{
	begin_value(json, key);
	if (isfinite(number))
		fprintf(json->file, "%.10g", number);
	else
		fputs_unlocked("null", json->file);
}

void json_put_bool(struct json_writer *json, const char *key, bool value)
{
	begin_value(json, key);
	fputs_unlocked(value ? "true" : "false", json->file);
}

void json_put_address(struct json_writer *json, const char *key, uint64_t address)
{
	begin_value(json, key);
	fprintf(json->file, "\"0x%" PRIx64 "\"", address);
}
