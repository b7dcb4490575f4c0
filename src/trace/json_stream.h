/*
 * Walks the outer levels of a JSON document and hands the values inside to jansson one at a time,
 * so that a document of any length is read in constant memory.
 */
#ifndef TRACE_JSON_STREAM_H
#define TRACE_JSON_STREAM_H

#include <jansson.h>

#include "base/input.h"
#include "base/text.h"

#define JSON_VALUE_LIMIT ((size_t)16 << 20)

struct json_stream {
	struct input *input; /* the only member to set; it is borrowed */
	const char *window, *at, *end;
	uint64_t newlines;
	text_buffer text;
	json_t *value;
};

/* @value lasts until the call returns. Its numbers are all reals. */
typedef enum of_status json_visitor(void *context, const json_t *value, struct of_error *err);

/*
 * Visits the elements of the array that is the member @key of the document, or that is the whole
 * document. Only the latter may lack its end, as when its writer was killed; *@lost_element then
 * tells whether it stops inside an element. Failures of @visit may use FAIL_AT_LINE().
 */
enum of_status json_stream_each(struct json_stream *stream, const char *key, json_visitor *visit,
				void *context, bool *lost_element, struct of_error *err);
void json_stream_deinit(struct json_stream *stream);

#endif
