/*
 * Reads JSON a token at a time, in constant memory and with no allocation for each value. It is for
 * documents that are too long for jansson, which builds a tree of the whole.
 */
#ifndef BASE_JSON_READER_H
#define BASE_JSON_READER_H

#include "base/input.h"
#include "base/text.h"

#define JSON_DEPTH_LIMIT 2048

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
	struct input *input; /* these four are the members to set */
	const char *damage;  /* begins the message for a document that is not JSON */
	const char *advice;  /* ends it */
	bool is_lax;	     /* a comma may trail, and a text may hold \u0000 */

	enum json_token token;
	text_buffer key;   /* for a member of an object */
	text_buffer text;  /* for TOKEN_TEXT */
	double number;	   /* for TOKEN_NUMBER */
	bool is_cut_short; /* after a failure: the input ended too soon */

	const char *window, *at, *end;
	bool is_object[JSON_DEPTH_LIMIT + 1]; /* by depth, for each open container */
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
