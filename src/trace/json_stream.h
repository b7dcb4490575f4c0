/* The elements of one long JSON array, each as a tree of jansson's, in constant memory. */
#ifndef TRACE_JSON_STREAM_H
#define TRACE_JSON_STREAM_H

#include <jansson.h>

#include "base/input.h"

/* @value lasts until the call returns. Its numbers are all reals. */
typedef enum of_status json_visitor(void *context, const json_t *value, struct of_error *err);

/*
 * Visits the elements of the array that is the member @key of the document, or that is the whole
 * document. Only the latter may lack its end, as when its writer was killed; *@lost_element then
 * tells whether it stops inside an element. Failures of @visit may use FAIL_AT_LINE().
 */
enum of_status json_stream_each(struct input *input, const char *key, json_visitor *visit,
				void *context, bool *lost_element, struct of_error *err);

#endif
