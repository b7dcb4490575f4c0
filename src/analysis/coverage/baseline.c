#include "analysis/coverage/baseline.h"

#include <jansson.h>
#include <stdlib.h>

#define HOW_TO_MAKE "make it with `orderfile coverage --format json`"

void baseline_free(struct baseline *baseline)
{
	if (!baseline)
		return;
	free(baseline->modules.items);
	free(baseline->functions.items);
	arena_deinit(&baseline->arena);
	free(baseline);
}

static void json_free_at(json_t **json)
{
	json_decref(*json);
}

struct feed {
	struct input *input;
	struct of_error *err;
	enum of_status status;
};

static size_t feed_bytes(void *buffer, size_t capacity, void *context)
{
	struct feed *feed = context;
	struct input *input = feed->input;
	const char *bytes = input->buffer + input->start;
	size_t length = input->end - input->start;
	if (length == 0)
		feed->status = input_peek(input, &bytes, &length, feed->err);
	if (feed->status != OF_OK)
		return (size_t)-1;
	length = length < capacity ? length : capacity;
	memcpy(buffer, bytes, length);
	input_skip(input, length);
	return length;
}

static enum of_status load_json(struct input *input, json_t **out, struct of_error *err)
{
	const char *head;
	size_t length;
	TRY(input_peek(input, &head, &length, err));
	if (memchr(head, '\0', length))
		return FAIL(err, OF_E_INPUT,
			    "%s: binary data or UTF-16; give the JSON saved as UTF-8", input->name);
	input_skip(input, skip_byte_order_mark(head) - head);
	struct feed feed = {input, err, OF_OK};
	json_error_t error;
	*out = json_load_callback(feed_bytes, &feed, 0, &error);
	TRY(feed.status);
	if (*out)
		return OF_OK;
	/* jansson leaves the text empty for most allocations that fail. */
	if (!*error.text || json_error_code(&error) == json_error_out_of_memory)
		return FAIL_NO_MEMORY(err);
	return FAIL(err, OF_E_INPUT, "%s:%d: not JSON, or cut short (%s); " HOW_TO_MAKE,
		    input->name, error.line, error.text);
}

static const char *text_member(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static uint64_t count_member(const json_t *object, const char *key)
{
	double number = json_number_value(json_object_get(object, key));
	return number > 0 && number < 0x1p63 ? (uint64_t)number : 0;
}

static uint64_t address_member(const json_t *object)
{
	const char *text = text_member(object, "address");
	const char *digits = text ? text_after(text, "0x") : NULL;
	uint64_t address;
	return digits && scan_hex(&digits, &address) ? address : NO_ADDRESS;
}

static enum of_status read_names(struct arena *arena, const json_t *object,
				 struct function *function, struct of_error *err)
{
	const json_t *list = json_object_get(object, "aliases");
	const char **aliases;
	TRY(ARENA_ALLOCATE(arena, aliases, json_array_size(list) + 1, err));
	TRY(arena_string(arena, text_member(object, "name"), &function->name, err));
	aliases[function->alias_count++] = function->name;
	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *alias = json_string_value(json_array_get(list, i));
		if (alias && !text_equals(alias, function->name))
			TRY(arena_string(arena, alias, &aliases[function->alias_count++], err));
	}
	array_sort(aliases, function->alias_count, sizeof *aliases, compare_texts);
	function->aliases = aliases;
	return OF_OK;
}

static enum of_status find_module(struct baseline *baseline, struct id_table *paths,
				  const char *path, uint32_t *out, struct of_error *err)
{
	path = path ? path : "";
	TRY(id_table_add_text(paths, path, out, err));
	if (*out < baseline->modules.count)
		return OF_OK;
	if (*out == BASELINE_MODULE_LIMIT)
		return FAIL(err, OF_E_LIMIT,
			    "%s: more than the limit of %d modules; make a baseline of fewer, with "
			    "--module",
			    baseline->path, BASELINE_MODULE_LIMIT);
	struct module module = {0};
	TRY(arena_string(&baseline->arena, path, &module.path, err));
	return ARRAY_PUSH(baseline->modules, module, err);
}

static enum of_status read_function(struct baseline *baseline, struct id_table *modules,
				    const json_t *object, struct of_error *err)
{
	const json_t *covered = json_object_get(object, "covered");
	if (!text_member(object, "name") || !json_is_boolean(covered))
		return FAIL(err, OF_E_INPUT,
			    "%s: not a coverage report: function %zu lacks `name` or "
			    "`covered`; " HOW_TO_MAKE,
			    baseline->path, baseline->functions.count + 1);
	if (text_member(object, "size"))
		return FAIL(err, OF_E_INPUT,
			    "%s: the `size` of function %zu is text, not a number; " HOW_TO_MAKE,
			    baseline->path, baseline->functions.count + 1);
	uint64_t size = count_member(object, "size"), cold = count_member(object, "fragment_size");
	struct baseline_function read = {
		.function = {.address = address_member(object),
			     .size = cold < size ? size - cold : size,
			     .parent = NO_INDEX},
		.row = {.source.line = count_member(object, "line"),
			.size = size,
			.covered = json_is_true(covered)},
	};
	struct arena *arena = &baseline->arena;
	TRY(read_names(arena, object, &read.function, err));
	TRY(arena_string(arena, text_member(object, "static_in"), &read.function.file, err));
	TRY(arena_string(arena, text_member(object, "file"), &read.row.source.file, err));
	TRY(find_module(baseline, modules, text_member(object, "module"), &read.row.module, err));
	return ARRAY_PUSH(baseline->functions, read, err);
}

static enum of_status check_format(const char *path, const json_t *root, struct of_error *err)
{
	const char *format = text_member(root, "format");
	if (!json_array_size(json_object_get(root, "functions")) ||
	    (format && !text_equals(format, COVERAGE_FORMAT)))
		return FAIL(err, OF_E_INPUT,
			    "%s: not a coverage report with its functions; " HOW_TO_MAKE
			    ", without --summary",
			    path);
	if (count_member(root, "version") > COVERAGE_FORMAT_VERSION)
		return FAIL(err, OF_E_INPUT,
			    "%s: format version %llu, which needs a newer orderfile than this",
			    path, (unsigned long long)count_member(root, "version"));
	return OF_OK;
}

static int by_module_then_address(const void *left, const void *right)
{
	const struct baseline_function *a = left, *b = right;
	if (a->row.module != b->row.module)
		return COMPARE(a->row.module, b->row.module);
	if (a->function.address != b->function.address)
		return COMPARE(a->function.address, b->function.address);
	return strcmp(a->function.name, b->function.name);
}

enum of_status baseline_parse(struct input *input, struct baseline **out, struct of_error *err)
{
	AUTO(baseline) struct baseline *baseline = NULL;
	TRY(ALLOCATE(baseline, 1, err));
	TRY(arena_string(&baseline->arena, input->name, &baseline->path, err));
	AUTO(json) json_t *root = NULL;
	TRY(load_json(input, &root, err));
	TRY(check_format(baseline->path, root, err));
	SCOPED(id_table) struct id_table modules = {.borrows_keys = true};
	const json_t *functions = json_object_get(root, "functions");
	for (size_t i = 0; i < json_array_size(functions); i++)
		TRY(read_function(baseline, &modules, json_array_get(functions, i), err));
	ARRAY_SORT(baseline->functions, by_module_then_address);
	ARRAY_EACH (function, baseline->functions)
		function->row.function = &function->function;
	*out = TAKE(baseline);
	return OF_OK;
}

enum of_status baseline_read(const char *path, struct baseline **out, struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	return baseline_parse(input, out, err);
}
