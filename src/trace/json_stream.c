#include "trace/json_stream.h"

#include <inttypes.h>
#include <math.h>

#include "base/json_reader.h"

#define ELEMENT_LIMIT ((size_t)16 << 20)

struct walk {
	struct json_reader json;
	json_visitor *visit;
	void *context;
	json_t *element;     /* the one that is being read, or NULL */
	size_t element_size; /* it errs towards less than its text */
};

static void walk_deinit(struct walk *walk)
{
	json_reader_deinit(&walk->json);
	json_decref(walk->element);
}

/* A container is made empty. */
static json_t *make_value(const struct json_reader *json)
{
	switch (json->token) {
	case TOKEN_OBJECT:
		return json_object();
	case TOKEN_ARRAY:
		return json_array();
	case TOKEN_TEXT:
		return json_stringn_nocheck(json->text.items, json->text.count);
	case TOKEN_NUMBER:
		return isfinite(json->number) ? json_real(json->number) : json_null();
	case TOKEN_NULL:
		return json_null();
	default:
		return json_boolean(json->token == TOKEN_TRUE);
	}
}

static enum of_status count_member(struct walk *walk, bool has_key, struct of_error *err)
{
	const struct json_reader *json = &walk->json;
	walk->element_size += strlen("0,") + (has_key ? json->key.count : 0) +
			      (json->token == TOKEN_TEXT ? json->text.count : 0);
	if (walk->element_size <= ELEMENT_LIMIT)
		return OF_OK;
	return FAIL(err, OF_E_LIMIT,
		    "%s:%" PRIu64 ": one JSON element is longer than the limit of %zu MiB; check "
		    "that this is the right file",
		    json->input->name, json->input->line_number, ELEMENT_LIMIT >> 20);
}

/* Reads the members of @value, if it has just been opened. The reader limits the depth. */
static enum of_status fill(struct walk *walk, json_t *value, struct of_error *err)
{
	bool is_object = json_is_object(value);
	while (is_object || json_is_array(value)) {
		TRY(json_read(&walk->json, err));
		if (walk->json.token == TOKEN_END)
			break;
		TRY(count_member(walk, is_object, err));
		json_t *member = make_value(&walk->json);
		if (is_object ? json_object_set_new_nocheck(value, walk->json.key.items, member)
			      : json_array_append_new(value, member))
			return FAIL_NO_MEMORY(err);
		TRY(fill(walk, member, err));
	}
	return OF_OK;
}

static enum of_status walk_array(struct walk *walk, struct of_error *err)
{
	struct input *input = walk->json.input;
	for (;;) {
		TRY(json_read(&walk->json, err));
		if (walk->json.token == TOKEN_END)
			return OF_OK;
		uint64_t first_line = input->line_number;
		walk->element = make_value(&walk->json);
		walk->element_size = 0;
		if (!walk->element)
			return FAIL_NO_MEMORY(err);
		TRY(fill(walk, walk->element, err));
		uint64_t last_line = input->line_number;
		input->line_number = first_line;
		TRY(walk->visit(walk->context, walk->element, err));
		input->line_number = last_line;
		json_decref(TAKE(walk->element));
	}
}

static enum of_status walk_object(struct walk *walk, const char *key, struct of_error *err)
{
	struct json_reader *json = &walk->json;
	bool found = false;
	while (json->depth) {
		TRY(json_read(json, err));
		bool is_wanted = json->token == TOKEN_ARRAY && json_key_is(json, key);
		TRY(is_wanted ? walk_array(walk, err) : json_skip(json, err));
		found |= is_wanted;
	}
	if (!found)
		return FAIL(err, OF_E_INPUT,
			    "%s: the JSON has no \"%s\"; check that this is the right file",
			    json->input->name, key);
	return OF_OK;
}

enum of_status json_stream_each(struct input *input, const char *key, json_visitor *visit,
				void *context, bool *lost_element, struct of_error *err)
{
	SCOPED(walk)
	struct walk walk = {.json = {.input = input,
				     .damage = "the JSON is damaged",
				     .advice = "copy or write the file again",
				     .is_lax = true},
			    .visit = visit,
			    .context = context};
	*lost_element = false;
	TRY(json_read(&walk.json, err));
	if (walk.json.token != TOKEN_ARRAY)
		return walk_object(&walk, key, err);
	struct of_error cause;
	enum of_status status = walk_array(&walk, &cause);
	*lost_element = walk.element;
	bool ends_between_elements = walk.json.at == walk.json.end;
	if (status == OF_OK || (walk.json.is_cut_short && (*lost_element || ends_between_elements)))
		return OF_OK;
	return FAIL(err, status, "%s", cause.message);
}
