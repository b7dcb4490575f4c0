/*
 * Reads JSON a token at a time, in constant memory and with no allocation for each value. It is for
 * documents of so many small records that building even one record's tree would be most of the
 * work.
 */
#ifndef BASE_JSON_READER_H
#define BASE_JSON_READER_H

#include "base/input.h"
#include "base/text.h"

enum json_token {
	TOKEN_OBJECT, /* its members follow, and then TOKEN_END */
	TOKEN_ARRAY,
	TOKEN_END,
	TOKEN_TEXT,
	TOKEN_NUMBER,
	TOKEN_TRUE,
	TOKEN_FALSE,
	TOKEN_NULL,
};

struct json_reader {
	struct input *input; /* these two are the members to set */
	const char *advice;  /* ends the message for a document that is not JSON */

	enum json_token token;
	text_buffer key;  /* for a member of an object */
	text_buffer text; /* for TOKEN_TEXT */
	double number;	  /* for TOKEN_NUMBER */

	const char *window, *at, *end;
	uint64_t in_object; /* a bit for each open container, the innermost lowest */
	unsigned depth;
	bool needs_comma;
};

void json_reader_deinit(struct json_reader *reader);

/* Reads the next value or end. After the last of the document, nothing else may follow. */
enum of_status json_read(struct json_reader *reader, struct of_error *err);
/* If the latest token began an object or an array, reads up to its end. */
enum of_status json_skip(struct json_reader *reader, struct of_error *err);

static inline bool json_key_is(const struct json_reader *reader, const char *key)
{
	return reader->key.count == strlen(key) && memcmp(reader->key.items, key, strlen(key)) == 0;
}

/* The latest token if it is text, and otherwise NULL. */
static inline const char *json_text(const struct json_reader *reader)
{
	return reader->token == TOKEN_TEXT ? reader->text.items : NULL;
}

#endif
